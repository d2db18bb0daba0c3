"""A finding in the model's text that runs on past values which the customer may see, as in a list of branches."""

from dataclasses import replace

from proxy.guards.pii.detector import Detector
from proxy.guards.pii.vault import Vault
from recognizers_tr import Finding

_NEWEST = 256


def taken_apart(text: str, finding: Finding, vault: Vault, detector: Detector) -> list[Finding]:
    """Those values, and what the recognizers find in the rest. Or else the finding as it is."""
    entity, value = finding.entity, text[finding.start : finding.end]
    if entity not in ("ADDRESS", "PERSON") or value.count(" ") < 2:
        return [finding]
    entries = (each for each in vault.entries(-_NEWEST) if each.entity == entity and " " in each.value)
    spans = {_span(value, each.value) for each in entries if each.is_shown and each.value in value} - {range(0)}
    if not spans or vault.look_up(entity, value):
        return [finding]

    def found_in(start: int, end: int) -> list[Finding]:
        return _moved(detector.find(value[start:end], vault.known), start) if start < end else []

    parts: list[Finding] = []
    done = 0
    for span in sorted(spans, key=lambda span: (span.start, -span.stop)):
        if span.start >= done:
            parts += *found_in(done, span.start), Finding(span.start, span.stop, entity, aided=True)
            done = span.stop
    return _moved([*parts, *found_in(done, len(value))], finding.start)


def _moved(findings: list[Finding], by: int) -> list[Finding]:
    return [replace(each, start=each.start + by, end=each.end + by) for each in findings]


def _span(text: str, value: str) -> range:
    """`No:4` is no part of `No:41`."""
    start = text.index(value)
    end = start + len(value)
    return range(0) if text[start - 1 : start].isalnum() or text[end : end + 1].isalnum() else range(start, end)
