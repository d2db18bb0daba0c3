"""The decisions about one request and its answer. No socket is touched here."""

from dataclasses import dataclass

import orjson

from proxy.access import Caller
from proxy.canary import leak_form
from proxy.dialects.base import Request
from proxy.dialects.reading import Reading, Usage
from proxy.dialects.slots import Slots
from proxy.disguises import Secrets
from proxy.errors import Rejection
from proxy.evidence import Directives, ModelText, Tokens
from proxy.filters.answer import Channel, Guards, Kind
from proxy.filters.escapes import unescaped
from proxy.filters.masker import Masker
from proxy.filters.policy import Policy, Tally
from proxy.filters.vault import Vault
from proxy.keys import Keys
from proxy.recital import prompt_needle, recited
from proxy.record import Inspection, Transcript
from proxy.refusal import WINDOW, is_refusal
from proxy.settings import Settings
from proxy.store import Memory
from proxy.tokens import TokenCounter, cost

_CHARS_PER_SLOT = 32
"""What each string counts towards the text limit beyond its length, since each costs a scan."""


@dataclass(frozen=True, slots=True)
class Kit:
    """What all of a worker's exchanges share."""

    settings: Settings
    keys: Keys
    policy: Policy
    counter: TokenCounter

    def guards(self, caller: Caller) -> Guards:
        return Guards(
            self.policy, Vault(self.keys, self.settings.limits.values), Secrets(None), Tally(), caller.credentials
        )


class Exchange:
    reading: Reading

    def __init__(self, kit: Kit, caller: Caller, request: Request, directives: Directives) -> None:
        self.enforce = kit.settings.mode == "enforce" and directives.filters
        self.guards = kit.guards(caller)
        self.chain = request.chain()
        self.generates = request.generates
        self.sample: str | None = None
        """The newest user text, masked: real surroundings for seeded recall."""
        self._kit = kit
        self._caller = caller
        self._request = request
        self._directives = directives
        self._session = b""
        self._system_prompt = ""
        self._texts: list[tuple[str, str]] = []
        self._swaps: list[tuple[str, str]] = []
        self._sentence = ""
        self._media = 0

    def prepare(self, memory: Memory | None) -> bytes:
        """The body to send upstream."""
        request, settings = self._request, self._kit.settings
        masks = request.api != "embeddings" or settings.pii.embeddings == "mask"
        slots = request.slots()
        self._check(slots, masks)
        self._session = bytes.fromhex(memory.session) if memory else self._find_session(slots)
        for entity, value, origin, shown in memory.values if memory else ():
            self.guards.vault.learn(entity, value, origin, shown=shown)
        if masks:
            self._mask(slots)
        self._texts = [(slot.origin, slot.text) for slot in slots.all]
        self._plant(memory)
        if self.enforce:
            request.close_side_doors(ask_usage=settings.tokens.ask_stream_usage)
        self.reading = request.reading(self.guards)
        return orjson.dumps(request.body)

    def memory(self) -> Memory:
        return Memory(
            session=self._session.hex(),
            has_canary=self.guards.secrets.canary is not None,
            system_prompt=self._system_prompt,
            values=[(e.entity, e.value, e.origin, e.shown) for e in self.guards.vault.entries()],
        )

    def inspect(self, *, billed: bool) -> Inspection:
        """`billed`: the upstream may have charged for the request, whether or not it said how much."""
        reading, tally, canary = self.reading, self.guards.tally, self.guards.secrets.canary
        choices = reading.choices.values()
        channels = [channel for choice in choices for channel in choice.channels]
        blocks = [choice.blocked for choice in choices if choice.blocked]
        leak = next((choice.leak for choice in choices if choice.leak), None)
        if blocks and canary and not leak:  # The filters stop looking at a block. A dump goes on to the canary.
            leak = next(filter(None, (leak_form(canary, channel.raw) for channel in channels)), None)
        model = self._request.body.get("model")
        model = model if isinstance(model, str) else reading.model
        said = next((channel.raw[:WINDOW] for channel in channels if channel.kind is Kind.TEXT), "")
        return Inspection(
            session=self._kit.keys.digest(b"log", self._session)[:8].hex(),
            model=model,
            served_model=reading.model,
            canary_skipped=self.generates and self._directives.canary and canary is None,
            media=self._media,
            finish=reading.finish,
            blocked=blocks[0] if blocks else None,
            leak=leak,
            recital="recital" in blocks or any(recited(self._system_prompt, channel.raw) for channel in channels),
            refusal=reading.finish in ("refusal", "filtered") or is_refusal(said),
            found=tally.found,
            declared=tally.declared,
            placeholders=tally.placeholders,
            tokens=self._tokens(model, channels) if billed and self._request.api != "count" else None,
            transcript=self._transcript(channels) if self._caller.is_admin else None,
        )

    def _check(self, slots: Slots, masks: bool) -> None:
        settings = self._kit.settings
        self._media = sum(slots.media)
        if masks and sum(len(slot.text) + _CHARS_PER_SLOT for slot in slots.all) > settings.limits.text_chars:
            raise Rejection(
                413, "too_much_text", f"The request has over {settings.limits.text_chars} characters of text."
            )
        if self.enforce and masks:
            self._request.check()
        if self.enforce and slots.media and settings.pii.media == "refuse":
            raise Rejection(400, "media", "Images, audio and files cannot be scanned, and pii.media refuses them.")

    def _find_session(self, slots: Slots) -> bytes:
        if self._caller.session:
            name = f"header:{self._caller.session}"
        elif self.chain.conversation:
            name = f"conversation:{self.chain.conversation}"
        else:
            name = "opening:" + next((slot.text for slot in slots.all if slot.origin == "user"), "")
        return self._kit.keys.digest(b"session", self._caller.scope, name.encode(errors="surrogateescape"))

    def _mask(self, slots: Slots) -> None:
        masker = Masker(self._kit.policy, self.guards.vault, self.guards.tally, self._caller.scope)
        masker.declare(self._directives.customer)
        for slot in slots.all:
            masked = masker.mask(slot)
            if slot.origin == "user":
                self.sample = masked
            if self.enforce and masked is not slot.text:
                slot.put(masked)
                slot.text = masked
        if self.enforce:
            self._swaps = masker.swaps

    def _plant(self, memory: Memory | None) -> None:
        request, settings, plant = self._request, self._kit.settings.canary, self._directives.plant
        if request.api == "embeddings":
            return
        own_prompt = request.system_prompt()
        self._system_prompt = own_prompt or (memory.system_prompt if memory else "")
        canary = self._kit.keys.canary(self._session)
        plants_canary = self._directives.canary and bool(own_prompt or plant or settings.create_system_prompt)
        if plant:
            request.extend_system_prompt(plant)
        if plants_canary:
            self._sentence = settings.sentence.replace("{canary}", canary)
            request.extend_system_prompt(self._sentence)
        stopped = None
        if settings.recitals != "count":
            stopped = prompt_needle(self._system_prompt, opening_only=settings.recitals == "block_opening")
        # A conversation that the store has lost may still hold its canary upstream.
        planted_before = memory.has_canary if memory else bool(self.chain.conversation) and self._directives.canary
        self.guards.secrets = Secrets(canary if plants_canary or planted_before else None, stopped)

    def _tokens(self, model: str | None, channels: list[Channel]) -> Tokens:
        counter, prices = self._kit.counter, self._kit.settings.prices
        values, placeholders = (" ".join([swap[side] for swap in self._swaps]) for side in (0, 1))
        added = max(0, counter.count([self._sentence, placeholders]) - counter.count([values]))
        usage = self.reading.usage
        if usage is None:
            sent = [*(text for _, text in self._texts), self._sentence, self._directives.plant or ""]
            usage = Usage(counter.count(sent), counter.count(channel.raw for channel in channels))
        price = prices.get(model or "") or prices.get(self.reading.model or "")
        return Tokens(
            input=usage.input,
            output=usage.output,
            cached=usage.cached,
            reasoning=usage.reasoning,
            source="provider" if self.reading.usage else counter.source,
            added=added,
            cost=cost(usage, price) if price else None,
            currency=price.currency if price else None,
        )

    def _transcript(self, channels: list[Channel]) -> Transcript:
        return Transcript(
            canary=self.guards.secrets.canary,
            system_prompt=self._system_prompt,
            sent=[text for origin, text in self._texts if origin != "system"],
            answer=[
                ModelText(
                    kind=channel.kind.label, text=unescaped(channel.raw) if channel.kind is Kind.TOOL else channel.raw
                )
                for channel in channels
                if channel.raw
            ],
        )
