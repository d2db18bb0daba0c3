"""OpenAI Responses requests."""

from typing import ClassVar

from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._fields import Json, type_of
from proxy.dialects._json import copied
from proxy.dialects._request import (
    ApiRequest,
    Chain,
    extended,
    first_new,
    in_turns,
    listed,
    names_of,
    opening_system_message,
    origin_of,
    system_messages,
    text_of,
)
from proxy.dialects._slots import Slots
from proxy.dialects.responses.answer import ECHOED, ResponsesRewriter
from proxy.errors import Rejection
from proxy.guards._guard import RequestContext


class ResponsesRequest(ApiRequest):
    api = "responses"
    conversation_fields: ClassVar[tuple[str, ...]] = ("instructions", "prompt", "input")
    items_field = "input"
    text_part = "input_text"

    def __init__(self, body: Json) -> None:
        super().__init__(body)
        self._items = [] if isinstance(body.get(self.items_field), str | None) else listed(body, self.items_field)
        self._first_new = first_new(self._items, _from_model)
        self._echo: Json = copied({key: body[key] for key in ECHOED if key in body})

    def is_first_turn(self) -> bool:
        return self._first_new == 0 and not (self.chain().previous or self.prompt_kept)

    def add_conversation(self, slots: Slots) -> None:
        slots.add_fields(self.body, ["instructions"], "system", self.is_first_turn())
        self._add_variables(slots)
        if isinstance(self.body.get("input"), str):
            with slots.within(index=0):
                slots.add_content(self.body, "input", "user", True)
        for index, item, is_signed in in_turns(self._items, _from_model):
            with slots.within(index=index, signed_turn=is_signed):
                if "role" in item:
                    slots.add_message(item, origin_of(item), index >= self._first_new)
                else:
                    origin = "assistant" if type_of(item) in ("reasoning", "compaction") else "tool"
                    slots.add(self._items, index, origin, index >= self._first_new)

    def system_prompt(self) -> str:
        contents = [self.body.get("instructions"), *(item.get("content") for item in system_messages(self._items))]
        return "\n".join(filter(None, map(text_of, contents)))

    def has_opening_prompt(self) -> bool:
        return bool(self.body.get("instructions") or self._opening_item())

    def extend_system_prompt(self, text: str) -> None:
        if not self.body.get("instructions") and (item := self._opening_item()):
            item["content"] = extended(item.get("content"), text, "input_text")
        else:
            self._echo.setdefault("instructions", None)
            self.body["instructions"] = extended(self.body.get("instructions"), text, "input_text")

    def tool_names(self) -> list[str]:
        return [*super().tool_names(), *(name for item in self._items for name in names_of(item.get("tools")))]

    def chain(self) -> Chain:
        conversation, previous = self.body.get("conversation"), self.body.get("previous_response_id")
        if isinstance(conversation, dict):
            conversation = conversation.get("id")
        stored = self.generates and self.body.get("store") is not False
        return Chain(
            str(conversation) if conversation else None,
            str(previous) if previous else None,
            stored=stored,
            grows=stored or (self.generates and bool(conversation)),
        )

    def check(self) -> None:
        if self.body.get("background") and not self.body.get("stream"):
            raise Rejection(400, "background", "A background response would not be counted. Add `stream: true`.")

    def remove_echo_options(self, *, ask_usage: bool) -> None:
        super().remove_echo_options(ask_usage=ask_usage)
        if isinstance(self.body.get("include"), list):
            self.body["include"] = [name for name in self.body["include"] if "logprobs" not in str(name)]

    def reading(self, guards: RequestContext) -> AnswerRewriter:
        return ResponsesRewriter(guards, self._echo) if self.generates else AnswerRewriter(guards)

    def _opening_item(self) -> Json | None:
        return None if self.chain().previous or self.prompt_kept else opening_system_message(self._items, _from_model)

    def _add_variables(self, slots: Slots) -> None:
        prompt = self.body.get("prompt")
        variables = prompt.get("variables") if isinstance(prompt, dict) else None
        if not isinstance(prompt, dict) or not isinstance(variables, dict):
            slots.add_fields(self.body, ["prompt"], "context", True)
        elif any(map(type_of, variables.values())):
            for name in variables:
                slots.add(variables, name, "context", True)
        else:
            slots.add_data(prompt, "variables", "context", True)


class ResponsesCount(ResponsesRequest):
    api = "count"
    generates = billed = False


def _from_model(item: Json) -> bool:
    return item.get("role") == "assistant" or type_of(item) == "reasoning" or type_of(item).endswith("_call")
