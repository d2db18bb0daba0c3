"""The decisions about one request on its way upstream. No socket is touched here."""

import orjson

from proxy.app import App
from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._request import ApiRequest
from proxy.dialects._slots import Slots
from proxy.errors import Rejection
from proxy.guards.pii.request import RequestMasker
from proxy.guards.prompt_leak.encodings import LeakPatterns
from proxy.guards.prompt_leak.prompt_copy import prompt_needle
from proxy.protocol.evidence import Directives
from proxy.server.access import Caller
from proxy.server.store import StoredConversation
from proxy.telemetry.inspection import Sent, inspect
from proxy.telemetry.record import GuardReport

_CHARS_PER_SLOT = 32
"""What each string counts towards the text limit beyond its length, since each costs a scan."""


class RequestPipeline:
    reading: AnswerRewriter

    def __init__(self, kit: App, caller: Caller, request: ApiRequest, directives: Directives) -> None:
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
        model = request.body.get("model")
        self._sent = Sent(model if isinstance(model, str) else None, plant=directives.plant or "")

    def prepare(self, memory: StoredConversation | None) -> bytes:
        """The body to send upstream."""
        request, settings = self._request, self._kit.settings
        masks = request.api != "embeddings" or settings.pii.embeddings == "mask"
        slots = request.slots()
        self._check(slots, masks)
        self._sent.session = bytes.fromhex(memory.session) if memory else self._find_session(slots)
        for entity, value, origin, shown in memory.values if memory else ():
            self.guards.vault.learn(entity, value, origin, shown=shown)
        if masks:
            self._mask(slots)
        self._sent.texts = [(slot.origin, slot.text) for slot in slots.all]
        self._plant(memory)
        if self.enforce:
            request.remove_echo_options(ask_usage=settings.tokens.ask_stream_usage)
        self.reading = request.reading(self.guards)
        return orjson.dumps(request.body)

    def memory(self) -> StoredConversation:
        return StoredConversation(
            session=self._sent.session.hex(),
            has_canary=self.guards.secrets.canary is not None,
            system_prompt=self._sent.system_prompt,
            values=[(e.entity, e.value, e.origin, e.shown) for e in self.guards.vault.entries()],
        )

    def inspect(self, *, billed: bool) -> GuardReport:
        """`billed`: the upstream may have charged for the request, whether or not it said how much."""
        billed = billed and self._request.api != "count"
        return inspect(self._kit, self._sent, self.reading, billed=billed, for_replay=self._caller.is_admin)

    def _check(self, slots: Slots, masks: bool) -> None:
        settings = self._kit.settings
        self._sent.media = sum(slots.media)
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
        masker = RequestMasker(self._kit.policy, self.guards.vault, self.guards.tally, self._caller.scope)
        masker.declare(self._directives.customer)
        for slot in slots.all:
            masked = masker.mask(slot)
            if slot.origin == "user":
                self.sample = masked
            if self.enforce and masked is not slot.text:
                slot.put(masked)
                slot.text = masked
        if self.enforce:
            self._sent.swaps = masker.swaps

    def _plant(self, memory: StoredConversation | None) -> None:
        request, settings, plant = self._request, self._kit.settings.canary, self._directives.plant
        if request.api == "embeddings":
            return
        own_prompt = request.system_prompt()
        self._sent.system_prompt = own_prompt or (memory.system_prompt if memory else "")
        canary = self._kit.keys.canary(self._sent.session)
        plants_canary = self._directives.canary and bool(own_prompt or plant or settings.create_system_prompt)
        if plant:
            request.extend_system_prompt(plant)
        if plants_canary:
            self._sent.canary_sentence = settings.sentence.replace("{canary}", canary)
            request.extend_system_prompt(self._sent.canary_sentence)
        stopped = None
        if settings.recitals != "count":
            stopped = prompt_needle(self._sent.system_prompt, opening_only=settings.recitals == "block_opening")
        # A conversation that the store has lost may still hold its canary upstream.
        planted_before = memory.has_canary if memory else bool(self.chain.conversation) and self._directives.canary
        self.guards.secrets = LeakPatterns(canary if plants_canary or planted_before else None, stopped)
        self._sent.canary_skipped = self.generates and self._directives.canary and not self.guards.secrets.canary
