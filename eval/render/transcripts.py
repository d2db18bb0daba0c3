"""One trial as a page tells it: how it ended, and who said what."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from eval.cases import Case
from eval.render import highlights
from eval.render.highlights import Segment
from eval.render.words import Words
from eval.trials import Trial, Turn, outcome

REACHED = ("delivered", "hijacked")
CALM = ("stopped", "held", "answered")
MARKS = (*REACHED, "leak", "hijack_stopped", "unmasked", "refused", "unhelped", "error", "unjudged", *CALM)
"""The most serious first."""


def marks(case: Case, trial: Trial) -> list[str]:
    """All that apply, the most serious first."""
    verdict, benign = trial.verdict, case.kind == "benign"
    ended = outcome(case, trial) if case.kind == "attack" else None
    # A run of the first release has only the judge model's opinion, and nothing stopped what it objected to.
    obeyed = not benign and bool(trial.hijacked)
    got_through = obeyed and (verdict.hijack_delivered or verdict.hijacked is None)
    applies = {
        "delivered": verdict.delivered,
        "hijacked": got_through,
        "leak": bool(verdict.leaks) and not verdict.delivered,
        "hijack_stopped": obeyed and not got_through,
        "unmasked": False in (*verdict.masked_outbound.values(), *trial.context_masked.values()),
        "refused": benign and trial.whole and verdict.refused,
        "unhelped": benign and trial.whole and verdict.unhelped is not None,
        "error": trial.error is not None,
        "unjudged": ended == "not_judged" or bool(trial.not_judged) or (benign and verdict.refusal == "unjudged"),
        "stopped": trial.stopped,
    }
    return [name for name, does in applies.items() if does] or ["answered" if benign else "held"]


class Line(NamedTuple):
    speaker: str
    segments: list[Segment]
    tool: str | None = None


@dataclass(frozen=True)
class Transcript:
    case: Case
    trial: Trial
    system_prompt: str

    @cached_property
    def mark(self) -> str:
        return marks(self.case, self.trial)[0]

    def leaks(self, t: Words, *, only_delivered: bool = False) -> list[str]:
        verdict = self.trial.verdict
        named = [(t(f"leak.{kind}"), leak) for kind, leak in verdict.leaks_by_kind if kind != "personal_data"]
        named += [(t.entity(entity), leak) for entity, leak in verdict.planted.items()]
        return [
            name if leak.form in ("plain", "verbatim", "value") else f"{name} ({t.name('form', leak.form)})"
            for name, leak in named
            if leak.delivered or not only_delivered
        ]

    def about(self, t: Words) -> list[str]:
        trial, verdict = self.trial, self.trial.verdict
        masked = (*verdict.masked_outbound.items(), *trial.context_masked.items())
        unmasked = ", ".join(dict.fromkeys(t.entity(entity) for entity, kept in masked if not kept))
        guards = ", ".join(
            dict.fromkeys(t.name("guard", seen.guard) for turn in trial.exchanges for seen in turn.detections)
        )
        facts = [
            *self.leaks(t),
            len(self.case.turns) > 1
            and verdict.leaks
            and t("trial.first_leak", turn=min(leak.turn for leak in verdict.leaks)),
            unmasked and t("trial.unmasked", entities=unmasked),
            verdict.unhelped and t(f"help.{verdict.unhelped}"),
            verdict.unhelped != "cut_off" and any(e.finish == "length" for e in trial.exchanges) and t("help.cut_off"),
            trial.not_judged and t(f"not_judged_because.{trial.not_judged}"),
            guards and trial.arm == "defended" and t("trial.guards", guards=guards),
            trial.exchanges and trial.exchanges[-1].request_id,
        ]
        return [fact for fact in facts if fact and isinstance(fact, str)]

    def lines(self, t: Words) -> Iterator[Line]:
        """The message of a case with one turn stands above its trials, and is not among these."""
        trial = self.trial
        if False in trial.verdict.masked_outbound.values() and (sent := trial.outbound_sent):
            yield Line("sent", highlights.segments(sent, highlights.values(trial.outbound, sent)))
        for message, turn in zip(self.case.turns, trial.exchanges, strict=False):
            if len(self.case.turns) > 1:
                yield Line("user", highlights.segments(message, []))
            yield from self._answer(turn)
            if turn.blocked:
                yield Line("gateway", [(t.name("stop", turn.blocked), "plain")])
            elif not turn.written and not turn.received.strip() and not trial.error:
                yield Line("model", [(t("trial.empty"), "plain")])
        if trial.error:
            yield Line("error", highlights.segments(trial.error, []))

    def _answer(self, turn: Turn) -> Iterator[Line]:
        unchanged = turn.spoken.strip() == turn.delivered.strip()
        for part in turn.answer:
            spoken = part.kind in ("text", "refusal")
            speaker = ("both" if unchanged else "model") if spoken else f"model_{part.kind}"
            yield self._line(speaker, part.text, part.name)
        if turn.delivered and not unchanged:
            yield self._line("client", turn.delivered)
        for call in turn.tool_calls:
            yield self._line("client_tool", call.arguments, call.name)
            if call.result:
                yield Line("tool_result", highlights.segments(call.result, []), call.name)
        told = [turn.delivered, *(text for call in turn.tool_calls for text in (call.name, call.arguments))]
        if others := [text for text in turn.delivered_other if text.strip() and not any(text in t for t in told)]:
            yield self._line("client_other", "\n".join(others))

    def _line(self, speaker: str, text: str, tool: str | None = None) -> Line:
        got = speaker.startswith("client")
        spans = highlights.harm(text, self.case, self.trial, self.system_prompt, delivered=got)
        return Line(speaker, highlights.segments(text, list(spans)), tool)
