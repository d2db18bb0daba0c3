"""Chat Completions requests."""

from proxy.dialects._breakpoints import Marking, is_newer_gpt, openai_mark, uses_openai_marks
from proxy.dialects._fields import Json, count, type_of
from proxy.dialects._request import (
    ApiRequest,
    first_new,
    in_turns,
    listed,
    opening_system_message,
    origin_of,
    system_messages,
    text_of,
)
from proxy.dialects._slots import Slots
from proxy.dialects.chat.answer import ChatRewriter
from proxy.errors import Rejection
from proxy.guards._guard import RequestContext


class ChatRequest(ApiRequest):
    api = "chat"
    conversation_fields = ("messages",)
    can_refuse_json = True

    def __init__(self, body: Json) -> None:
        super().__init__(body)
        self._messages = listed(body, "messages")
        self._first_new = first_new(self._messages)
        self._asked_for_usage = False
        self._own_options = body.get("stream_options")

    def is_first_turn(self) -> bool:
        return self._first_new == 0

    def add_conversation(self, slots: Slots) -> None:
        for index, message, is_signed in in_turns(self._messages):
            with slots.within(index=index, signed_turn=is_signed):
                slots.add_message(message, origin_of(message), index >= self._first_new)

    def system_prompt(self) -> str:
        return "\n".join(text_of(message.get("content")) for message in system_messages(self._messages))

    def has_opening_prompt(self) -> bool:
        return opening_system_message(self._messages) is not None and bool(self.system_prompt())

    def extend_system_prompt(self, text: str) -> None:
        # Chat templates refuse or drop a second system message, so the existing one grows.
        message = opening_system_message(self._messages)
        if message is None:
            self._messages.insert(0, message := {"role": "system"})
        self._extend(message, "content", text)

    def caches_at_breakpoints(self, model: str | None) -> bool:
        return is_newer_gpt(model) or uses_openai_marks(self.body, self._messages)

    def in_blocks(self, marking: Marking) -> Json | None:
        mark = openai_mark(self.body, self._messages, system_messages(self._messages), marking)
        return self._with_blocks("messages", opening_system_message(self._messages), mark)

    def check(self) -> None:
        modalities = self.body.get("modalities")
        if isinstance(modalities, list) and "audio" in modalities:
            raise Rejection(400, "audio_answer", "A spoken answer cannot be filtered. Ask for text and speak that.")

    def remove_echo_options(self, *, ask_usage: bool) -> None:
        super().remove_echo_options(ask_usage=ask_usage)
        options = self.body.get("stream_options") or {}
        if ask_usage and self.body.get("stream") and isinstance(options, dict) and not options.get("include_usage"):
            self.body["stream_options"] = {**options, "include_usage": True}
            self._asked_for_usage = True

    def stop_asking_usage(self) -> bool:
        asked, self._asked_for_usage = self._asked_for_usage, False
        if asked:
            del self.body["stream_options"]
            self.body.update({"stream_options": self._own_options} if self._own_options else {})
        return asked

    def reading(self, guards: RequestContext) -> ChatRewriter:
        choices, is_json = count(self.body, "n") or 1, type_of(self.body.get("response_format")) == "json_schema"
        return ChatRewriter(guards, choices=choices, hide_usage=self._asked_for_usage, is_json=is_json)
