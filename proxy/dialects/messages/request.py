"""Anthropic Messages requests."""

from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._breakpoints import Marking, anthropic_mark
from proxy.dialects._fields import Json
from proxy.dialects._request import (
    ApiRequest,
    Chain,
    first_new,
    in_turns,
    listed,
    opening_system_message,
    origin_of,
    system_messages,
    text_of,
)
from proxy.dialects._slots import Slots
from proxy.dialects.messages.answer import MessagesRewriter
from proxy.dialects.messages.citations import Citations
from proxy.guards._guard import RequestContext


class MessagesRequest(ApiRequest):
    api = "messages"
    conversation_fields = ("system", "messages")

    def __init__(self, body: Json) -> None:
        super().__init__(body)
        self._messages = listed(body, "messages")
        self._first_new = first_new(self._messages)
        self._citations = Citations()

    def is_first_turn(self) -> bool:
        return self._first_new == 0 and not self.chain().previous

    def add_conversation(self, slots: Slots) -> None:
        slots.add_fields(self.body, ["system"], "system", self.is_first_turn())
        for index, message, is_signed in in_turns(self._messages):
            with slots.within(index=index, signed_turn=is_signed):
                slots.add_message(message, origin_of(message), index >= self._first_new)

    def system_prompt(self) -> str:
        contents = [self.body.get("system"), *(message.get("content") for message in system_messages(self._messages))]
        return "\n".join(filter(None, map(text_of, contents)))

    def has_opening_prompt(self) -> bool:
        return bool(text_of(self.body.get("system")) or opening_system_message(self._messages))

    def extend_system_prompt(self, text: str) -> None:
        self._extend(self.body, "system", text)

    def caches_at_breakpoints(self, model: str | None) -> bool:
        """With or without marks, which a client may set only from the second turn on."""
        return True

    def in_blocks(self, marking: Marking) -> Json | None:
        blocks = self._blocks(self._own_prompt, anthropic_mark(self.body, marking))
        return {"system": blocks} if blocks else None

    def chain(self) -> Chain:
        thread = self.body.get("thread")
        if not isinstance(thread, dict):
            return Chain()
        previous = thread.get("previous_message_id")
        return Chain(previous=str(previous) if previous else None, stored=True, grows=self.generates)

    def follow_edits(self, slots: Slots) -> None:
        self._citations.follow(self._messages, slots)

    def reading(self, guards: RequestContext) -> AnswerRewriter:
        return MessagesRewriter(guards, self._citations) if self.generates else AnswerRewriter(guards)


class MessagesCount(MessagesRequest):
    api = "count"
    generates = billed = False
