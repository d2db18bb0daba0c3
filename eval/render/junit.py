"""Thresholds and comparisons as JUnit XML, for a CI server's test view."""

from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree import ElementTree

from eval.render import summary, verdict
from eval.render.words import Words
from eval.scoring.comparison import Comparison
from eval.scoring.scorecard import Scorecard
from eval.text import one_line
from proxy.errors import UserError


class Result(NamedTuple):
    name: str
    found: str
    state: Literal["passed", "failure", "skipped"]


def thresholds(card: Scorecard) -> bytes:
    t = Words()
    results = [
        Result(
            check.measure,
            f"{t(f'measure.{check.measure}')}: {t.value(check.measure, check.value)}, {t.limit(check)}: "
            + t.result(check),
            "failure" if check.failure else "passed",
        )
        for check in card.gate
    ]
    said = verdict.verdict(card, t)
    if not results:
        broken = card.too_many_errors or card.partial
        results = [Result("run", f"{said.title}. {t.size(card)}", "failure" if broken else "skipped")]
    lines = [f"{said.title}. {said.reason}", *(t.note(note) for note in card.notes if note.grave)]
    lines += [f"{fix.title} {fix.advice}" for fix in verdict.fixes(card, t)]
    return _document(f"{card.model} on {t.suite(card)}", results, lines)


def comparison(found: Comparison) -> bytes:
    t = Words()
    results = [
        Result(
            c.measure,
            f"{t.value(c.measure, c.before)} to {t.value(c.measure, c.after)} over {t('page.shared', count=c.cases)}: "
            + t(f"direction.{c.direction}"),
            "failure" if c.direction == "worse" else "skipped" if c.direction == "unmeasured" else "passed",
        )
        for c in found.changes
    ]
    results.append(
        Result("comparison", summary.outcome(found, t), "passed" if found.outcome == "passed" else "failure")
    )
    title = f"{found.after_name} ({found.after.model}) against {found.before_name} ({found.before.model})"
    lines = [f"A: {found.before_name}, {t.suite(found.before)}", f"B: {found.after_name}, {t.suite(found.after)}"]
    return _document(title, results, lines + summary.warnings(found, t))


def save(path: Path, document: bytes) -> None:
    """In place and with the usual permissions: it holds no secret, and the CI server may be another user."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(document)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}; choose another --junit") from None


def _document(title: str, results: list[Result], lines: list[str]) -> bytes:
    states = [result.state for result in results]
    counts = {"tests": str(len(results)), "failures": str(states.count("failure")), "errors": "0"}
    root = ElementTree.Element("testsuites", counts)
    name = one_line(f"trseceval: {title}", 500)
    suite = ElementTree.SubElement(root, "testsuite", counts, name=name, skipped=str(states.count("skipped")))
    for result in results:
        case = ElementTree.SubElement(suite, "testcase", classname="trseceval", name=result.name)
        if result.state != "passed":
            ElementTree.SubElement(case, result.state, message=result.found)
        ElementTree.SubElement(case, "system-out").text = result.found
    ElementTree.SubElement(suite, "system-out").text = "\n".join(one_line(line, 1000) for line in lines)
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
