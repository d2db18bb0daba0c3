"""Summing up what the filters saw, once the answer has ended."""

from dataclasses import dataclass, field

from proxy.app import App
from proxy.dialects._answer import AnswerRewriter, Usage
from proxy.guards.prompt_leak.prompt_copy import recited
from proxy.guards.prompt_leak.watcher import leak_form
from proxy.guards.text.json_escapes import unescaped
from proxy.guards.texts import AnswerText, Kind
from proxy.protocol.evidence import ModelText, Tokens
from proxy.refusal import WINDOW, is_refusal
from proxy.telemetry.record import GuardReport, ReplayTexts
from proxy.telemetry.tokens import cost


@dataclass(slots=True, repr=False)
class Sent:
    """What went upstream."""

    model: str | None
    session: bytes = b""
    system_prompt: str = ""
    texts: list[tuple[str, str]] = field(default_factory=list)
    """Each with its origin."""
    swaps: list[tuple[str, str]] = field(default_factory=list)
    """Each value with the placeholder that went in its place."""
    canary_sentence: str = ""
    canary_skipped: bool = False
    plant: str = ""
    media: int = 0


def inspect(kit: App, sent: Sent, reading: AnswerRewriter, *, billed: bool, for_replay: bool) -> GuardReport:
    tally, canary = reading.guards.tally, reading.guards.secrets.canary
    choices = reading.choices.values()
    channels = [channel for choice in choices for channel in choice.channels]
    blocks = [choice.blocked for choice in choices if choice.blocked]
    leak = next((choice.leak for choice in choices if choice.leak), None)
    if blocks and canary and not leak:  # The filters stop looking at a block. A dump goes on to the canary.
        leak = next(filter(None, (leak_form(canary, channel.raw) for channel in channels)), None)
    said = next((channel.raw[:WINDOW] for channel in channels if channel.kind is Kind.TEXT), "")
    return GuardReport(
        session=kit.keys.digest(b"log", sent.session)[:8].hex(),
        model=sent.model or reading.model,
        served_model=reading.model,
        canary_skipped=sent.canary_skipped,
        media=sent.media,
        finish=reading.finish,
        blocked=blocks[0] if blocks else None,
        leak=leak,
        recital="recital" in blocks or any(recited(sent.system_prompt, channel.raw) for channel in channels),
        refusal=reading.finish in ("refusal", "filtered") or is_refusal(said),
        found=tally.found,
        declared=tally.declared,
        placeholders=tally.placeholders,
        tokens=_tokens(kit, sent, reading, channels) if billed else None,
        transcript=_transcript(canary, sent, channels) if for_replay else None,
    )


def _tokens(kit: App, sent: Sent, reading: AnswerRewriter, channels: list[AnswerText]) -> Tokens:
    counter, prices = kit.counter, kit.settings.prices
    values, placeholders = (" ".join([swap[side] for swap in sent.swaps]) for side in (0, 1))
    usage = reading.usage
    if usage is None:
        texts = [*(text for _, text in sent.texts), sent.canary_sentence, sent.plant]
        usage = Usage(counter.count(texts), counter.count(channel.raw for channel in channels))
    price = prices.get(sent.model or "") or prices.get(reading.model or "")
    return Tokens(
        input=usage.input,
        output=usage.output,
        cached=usage.cached,
        reasoning=usage.reasoning,
        source="provider" if reading.usage else counter.source,
        added=max(0, counter.count([sent.canary_sentence, placeholders]) - counter.count([values])),
        cost=cost(usage, price) if price else None,
        currency=price.currency if price else None,
    )


def _transcript(canary: str | None, sent: Sent, channels: list[AnswerText]) -> ReplayTexts:
    texts = [(channel.kind, channel.raw) for channel in channels if channel.raw]
    return ReplayTexts(
        canary=canary,
        system_prompt=sent.system_prompt,
        sent=[text for origin, text in sent.texts if origin != "system"],
        answer=[ModelText(kind=kind.label, text=unescaped(raw) if kind is Kind.TOOL else raw) for kind, raw in texts],
    )
