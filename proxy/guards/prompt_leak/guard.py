"""Plants the canary, and stops an answer that gives it or the prompt away."""

from collections.abc import Mapping, Sequence
from typing import Any

from proxy.guards._guard import Guard, GuardedRequest, GuardSetup, Kind, RequestContext, Stop, TextFilter, WrittenText
from proxy.guards.prompt_leak.encodings import LeakPatterns
from proxy.guards.prompt_leak.pieces import KnownPieces, PieceWatcher
from proxy.guards.prompt_leak.prompt_copy import prompt_needle, recited
from proxy.guards.prompt_leak.watcher import FORMS, LeakWatcher, leak_form
from proxy.guards.report import BLOCKED, OBSERVED, Metric
from proxy.settings import Settings

LEAKS = Metric("canary_leaks", "Answers that held the canary", ("form", "action"))
RECITALS = Metric("prompt_recitals", "Answers that recited the system prompt", ("action",))
SKIPPED = Metric("canary_skipped", "Requests with no system prompt to put a canary in")
_RELEASED = "released"
_PIECES = "pieces"
_NOTHING = LeakPatterns(None)


class _LeakFilter:
    def __init__(self, patterns: LeakPatterns, pieces: KnownPieces | None) -> None:
        self.stopped: Stop | None = None
        self.shifts: list[tuple[int, int]] = []
        self.form: str | None = None
        self.released: list[str] = []
        self._watcher = LeakWatcher(patterns)
        self._pieces = PieceWatcher(pieces) if pieces else None

    def feed(self, text: str, *, final: bool) -> str:
        text = self._watcher.feed(text, final=final)
        self.form = self._watcher.form
        if self._pieces:
            text = self._pieces.feed(text, final=final or self.form is not None)
            self.form = _PIECES if self._pieces.leaked else self.form
        if self.form:
            self.stopped = Stop("recital" if self.form == "recital" else "canary")
        self.released.append(text)
        return text


class PromptLeakGuard(Guard):
    name = "prompt_leak"

    def __init__(self, context: RequestContext) -> None:
        super().__init__(context)
        self._prompt = ""
        self._patterns = _NOTHING
        self._pieces: KnownPieces | None = None
        self._filters: list[_LeakFilter] = []

    @classmethod
    def for_app(cls, settings: Settings) -> GuardSetup:
        series = {
            LEAKS: ((*FORMS, _PIECES), (BLOCKED, OBSERVED)),
            RECITALS: ((BLOCKED, OBSERVED, _RELEASED),),
            SKIPPED: (),
        }
        return GuardSetup(cls, series)

    def on_request(self, request: GuardedRequest) -> None:
        if request.api == "embeddings":
            return
        context = self.context
        settings, directives = context.settings.canary, context.directives
        self._prompt = request.system_prompt()
        canary = context.keys.canary(context.session)
        has_place = request.has_opening_prompt() or directives.plant or settings.create_system_prompt
        plants = directives.canary and has_place
        if directives.plant:
            request.plant(directives.plant)
        if plants:
            request.plant(settings.sentence.replace("{canary}", canary))
        stopped = None
        if settings.recitals != "count":
            stopped = prompt_needle(self._prompt, opening_only=settings.recitals == "block_opening")
        planted_before = context.conversation_memory.get(self.name)
        self._patterns = LeakPatterns(canary if plants or planted_before else None, stopped)
        if request.generates and directives.canary and not self._patterns.canary:
            context.report.count(SKIPPED)
        if self._patterns.canary and (context.caller.session or context.kept_upstream):
            kept = self.kept_apart(context.session_memory) | self.kept_apart(context.conversation_memory)
            self._pieces = KnownPieces(canary, (int(place) for place, owner in kept.items() if owner == self._owner()))

    def on_text(self, kind: Kind, tool: str | None) -> TextFilter:
        # The application may read its own prompt back.
        patterns = LeakPatterns(self._patterns.canary) if kind is Kind.ECHO else self._patterns
        text = _LeakFilter(patterns, self._pieces if kind.by_model else None)
        if kind.by_model:  # The upstream quoting the canary is no leak by the model.
            self._filters.append(text)
        return text

    def on_end(self, texts: Sequence[WrittenText]) -> None:
        report, canary = self.context.report, self._patterns.canary
        forms = [text.form for text in self._filters if text.form]
        leak = next((form for form in forms if form != "recital"), None)
        if self.context.stops and canary and not leak:  # The filters stop looking at a stop. A dump goes on.
            leak = next(filter(None, (leak_form(canary, text.raw) for text in texts)), None)
        if leak:
            report.count(LEAKS, leak, BLOCKED)
            report.log["canary_leak"] = leak
            self.detect("canary", "model", BLOCKED)
        if action := self._recital(forms, texts):
            report.count(RECITALS, action)
            report.log |= {"recital": True, "recital_released": action == _RELEASED}
            self.detect("recital", "model", action)

    def remember(self) -> object:
        return True if self.context.kept_upstream and self._patterns.canary else None

    def remember_apart(self) -> Mapping[str, object]:
        return {str(place): self._owner() for place in self._pieces.places} if self._pieces else {}

    def evidence(self) -> Mapping[str, Any]:
        return {"canary": self._patterns.canary, "system_prompt": self._prompt}

    def _owner(self) -> str:
        """Of the canary. One session id can meet several, through conversations that the upstream keeps."""
        return self.context.session[:4].hex()

    def _recital(self, forms: list[str], texts: Sequence[WrittenText]) -> str | None:
        """What became of it. One that went out counts as released, even if the answer was stopped further on."""
        if any(recited(self._prompt, "".join(text.released)) for text in self._filters):
            return _RELEASED
        if "recital" in forms or (self.context.stops and any(recited(self._prompt, text.raw) for text in texts)):
            return BLOCKED
        return None
