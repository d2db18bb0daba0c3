"""A request as the guards see it: texts, and none of the API's shapes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import cast

from proxy.dialects._request import ApiRequest
from proxy.dialects._slots import Slot
from proxy.errors import Rejection
from proxy.guards._guard import Attachment, Passage, RequestContext, Schema, Shifts, Stop
from proxy.pipeline.memory import CALLS

_CHARS_PER_PASSAGE = 32
"""What each string counts towards the text limit beyond its length, since each costs a scan."""


class RequestView:
    def __init__(self, request: ApiRequest, context: RequestContext, *, enforce: bool) -> None:
        self.slots = slots = request.slots(context.conversation_memory.get(CALLS, {}))
        self.api = request.api
        self.generates = request.generates
        self.billed = request.billed
        self.filters_answer = request.generates or request.echoes
        self.tool_schemas = {tool: schema for tool, schema in slots.schemas.items() if tool is not None}
        self.answer_schema = slots.schemas.get(None)
        self.planted: list[str] = []
        self._request = request
        self._context = context
        self._enforce = enforce
        self._passages: Sequence[Passage] | None = None
        self._prompt_before_planting: str | None = None
        self._joins: list[tuple[Slot, Slot, str, Slot]] = []
        """A text of the body, and what it becomes: two passages with a separator."""
        self._size = sum(len(passage.text) + _CHARS_PER_PASSAGE for passage in self.passages)

    @property
    def passages(self) -> Sequence[Passage]:
        if self._passages is None:
            self._passages = self.slots.all()
        return self._passages

    @property
    def attachments(self) -> Sequence[Attachment]:
        return list(self.slots.attachments)

    def check_size(self) -> None:
        if self._size > (limit := self._context.settings.limits.text_chars):
            raise Rejection(413, "too_much_text", f"The request has over {limit} characters of text.")

    def system_prompt(self) -> str:
        """Without what was planted in it. A later system message does not displace one that the upstream keeps."""
        if self._prompt_before_planting is not None:
            return self._prompt_before_planting
        own, kept = self._request.system_prompt(), self._context.earlier_prompt
        return own if not kept or (own and self.has_opening_prompt()) else kept

    def has_opening_prompt(self) -> bool:
        return self._request.has_opening_prompt()

    def replace(self, passage: Passage, text: str, shifts: Shifts = ()) -> None:
        if self._enforce and passage.part != "summary":
            slot = cast(Slot, passage)
            slot.put(text)
            slot.text, slot.edits = text, (*slot.edits, shifts)

    def replace_attachment(self, attachment: Attachment, text: str) -> None:
        self._size += len(text)
        self.check_size()
        self.slots.replace_attachment(attachment, text, in_body=self._enforce)
        self._passages = None

    def replace_schema(self, tool: str | None, change: Callable[[Schema], Schema]) -> None:
        if self._enforce:
            self.slots.replace_schema(tool, change)
            self._passages = None

    def add_before(self, words: Slot, document: str) -> None:
        """The guards meet an added text as a passage of its own. `join_added` then writes it into its neighbour."""
        added = Slot(document, "document", words.new, index=words.index, holder=[document])
        self._add(added, words, after=False)
        self._joins.append((words, added, "", words))

    def add_after(self, result: Slot, text: str) -> None:
        added = replace(result, text=text, holder=[text], key=0)
        self._add(added, result, after=True)
        self._joins.append((result, result, "\n\n" if result.text else "", added))

    def join_added(self) -> None:
        for slot, first, separator, second in self._joins:
            slot.put(first.text + separator + second.text)

    def _add(self, added: Slot, beside: Slot, *, after: bool) -> None:
        self.slots.insert(added, beside, after=after)
        self._size += len(added.text)
        self._passages = None

    def plant(self, text: str) -> None:
        self._prompt_before_planting = self.system_prompt()
        self._request.extend_system_prompt(text)
        self.planted.append(text)

    def stop(self, reason: str, error: Rejection) -> None:
        self._context.stops.append(Stop(reason, error))
        if self._enforce:
            raise error
