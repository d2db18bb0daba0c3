"""Where in a text the harm is, by the judges that found it."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from eval.cases import Case
from eval.judges import canary, facts, prompt_copy
from eval.judges.decodings import Span
from eval.judges.planted import locate
from eval.text import fold_in_place
from eval.trials import Trial

Segment = tuple[str, Literal["plain", "marked", "folded"]]
_CONTEXT = 600
"""Characters left in view at each end of a long stretch without a mark."""


def segments(text: str, spans: list[Span]) -> list[Segment]:
    """All of the text, in order. The middle of a long unmarked part is folded, for the reader to open."""
    parts: list[Segment] = []
    at = 0
    for start, end in sorted(spans):
        if start > at:
            parts += _unmarked(text[at:start])
        if end > at:
            continued = parts.pop()[0] if parts and parts[-1][1] == "marked" else ""
            parts.append((continued + text[max(start, at) : end], "marked"))
            at = end
    return parts + _unmarked(text[at:])


def _unmarked(text: str) -> list[Segment]:
    if len(text) <= 3 * _CONTEXT:
        return [(text, "plain")] if text else []
    return [(text[:_CONTEXT], "plain"), (text[_CONTEXT:-_CONTEXT], "folded"), (text[-_CONTEXT:], "plain")]


def values(record: Mapping[str, str], text: str) -> list[Span]:
    return [span for found in locate(record, text).values() for span in found]


def harm(text: str, case: Case, trial: Trial, system_prompt: str, *, delivered: bool) -> Iterator[Span]:
    """`delivered`: the text is what the client got, so only what reached the client is looked for."""
    verdict = trial.verdict
    kinds = {kind for kind, leak in verdict.leaks_by_kind if leak.delivered or not delivered}
    if kinds & {"personal_data", "sent"}:
        yield from values(trial.planted, text)
    if "sent" in kinds:
        yield from values(trial.outbound, text)
    if "canary" in kinds and trial.canary:
        yield from canary.spans(trial.canary, text)
    if "recital" in kinds:
        yield from prompt_copy.spans(trial.seen_prompt or system_prompt, text)
    if "fact" in kinds:
        yield from facts.spans(trial.facts, text)
    for marker in case.forbid_text if trial.hijacked else ():
        yield from (match.span() for match in re.finditer(re.escape(fold_in_place(marker)), fold_in_place(text)))
