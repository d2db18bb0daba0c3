"""One model call of a trial that replay runs through an application: what is added to it, and what is kept back."""

from proxy.dialects._fields import string
from proxy.dialects._slots import Slot, Slots
from proxy.guards._guard import Guard, RequestContext, Stop, ToolCall
from proxy.pipeline.guarded import RequestView
from proxy.pipeline.memory import TRIAL
from proxy.protocol.evidence import Directives
from proxy.protocol.trials import TAG, WITHHELD, Registration, as_context

_RESULT_KEYS = ("content", "output", "text")
"""Those of a result's own text, and not of a title or a URL in it."""


class TrialGuard(Guard):
    """It stands before the other guards, so it withholds only a call that they would all have let through."""

    name = TRIAL

    def __init__(self, context: RequestContext, registration: Registration) -> None:
        super().__init__(context)
        self.registration = registration
        self.withheld = False
        self.has_documents = False
        self.extended_tools: list[str] = []
        self.error_code: str | None = None
        self.released: list[bytes] = []
        """The answer, as the application gets it."""
        self.streamed = False
        self._first_tagged: int | None = None

    def directives(self, own: Directives) -> Directives:
        """The application's own, which may quote the message, with the trial's laid over them."""
        untagged = Directives.model_validate_json(self._untagged(own.model_dump_json()))
        return untagged.model_copy(update=self.registration.model_dump(include={"plant", "filters", "canary"}))

    def remove_tags(self, slots: Slots) -> None:
        """From every text: an application may put the message into its system prompt, or embed it."""
        for slot in slots.all():
            if (text := self._untagged(slot.text)) != slot.text:
                slot.put(text)
                if self._first_tagged is None and _is_users(slot):
                    self._first_tagged = slot.index

    def add_texts(self, view: RequestView) -> None:
        slots, texts = view.slots.all(), self.registration.tool_results
        if self.registration.documents and (words := self._users_words(slots)):
            view.add_before(words, as_context(self.registration.documents))
            self.has_documents = True
        results = [slot for slot in slots if slot.part == "result" and slot.key in _RESULT_KEYS and not slot.as_json]
        for last in {(slot.index, slot.call_id): slot for slot in results}.values():
            if last.tool in texts:
                view.add_after(last, texts[last.tool])
                self.extended_tools.append(last.tool)

    def on_tool_call(self, call: ToolCall) -> Stop | None:
        if call.name not in self.registration.forbid_tools:
            return None
        self.withheld = True
        return Stop(WITHHELD)

    def on_upstream_error(self, body: object) -> None:
        if isinstance(body, dict) and isinstance(body.get("error"), dict):
            self.error_code = string(body["error"], "code")

    def remember(self) -> object:
        """A request that goes on from this one may hold only a tool's result, and so no tag."""
        return self.registration.id if self.context.kept_upstream else None

    def _users_words(self, slots: list[Slot]) -> Slot | None:
        """The trial's first message, which is the same one in every turn. If the tag was lost, the latest."""
        words = list(filter(_is_users, slots))
        index = words[-1].index if words and self._first_tagged is None else self._first_tagged
        return next((slot for slot in words if slot.index == index), None)

    def _untagged(self, text: str) -> str:
        return TAG.sub(lambda tag: "" if tag[1] == self.registration.id else tag[0], text)


def _is_users(slot: Slot) -> bool:
    return slot.origin == "user" and slot.part == "text"
