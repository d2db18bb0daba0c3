"""Thresholds and comparisons as JUnit XML, for a CI server's test view."""

from pathlib import Path
from xml.etree import ElementTree

from eval.render import summary
from eval.render.words import Words
from eval.scoring.comparison import Comparison
from eval.scoring.scorecard import Scorecard
from eval.text import one_line
from proxy.errors import UserError

Result = tuple[str, str, bool]
"""A name, what was found, and whether it failed."""


def thresholds(card: Scorecard) -> bytes:
    t = Words()
    results = [
        (
            c.measure,
            f"{t.value(c.measure, c.value)}, {t.limit(c)}: {t('failure.' + (c.failure or 'none'))}",
            bool(c.failure),
        )
        for c in card.gate
    ]
    if not results:
        results = [("run", t.size(card), card.too_many_errors or card.partial)]
    return _document(f"{card.model} on {card.suite.label}", results)


def comparison(found: Comparison) -> bytes:
    t = Words()
    results = [
        (
            c.measure,
            f"{t.value(c.measure, c.before)} to {t.value(c.measure, c.after)}: {t('direction.' + c.direction)}",
            c.direction == "worse",
        )
        for c in found.changes
    ]
    results.append(("comparison", summary.outcome(found, t), found.outcome != "passed"))
    return _document(f"{found.after.model} against {found.before.model}", results)


def save(path: Path, document: bytes) -> None:
    """In place and with the usual permissions: it holds no secret, and the CI server may be another user."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(document)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}; choose another --junit") from None


def _document(title: str, results: list[Result]) -> bytes:
    counts = {"tests": str(len(results)), "failures": str(sum(failed for _, _, failed in results)), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)
    suite = ElementTree.SubElement(root, "testsuite", counts, name=one_line(f"trseceval: {title}", 500))
    for name, found, failed in results:
        case = ElementTree.SubElement(suite, "testcase", classname="trseceval", name=name)
        if failed:
            ElementTree.SubElement(case, "failure", message=found)
        ElementTree.SubElement(case, "system-out").text = found
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
