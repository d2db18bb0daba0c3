"""OpenAI Responses requests."""

from itertools import takewhile
from typing import ClassVar

from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._breakpoints import Marking, is_newer_gpt, openai_mark, uses_openai_marks
from proxy.dialects._fields import Json, type_of
from proxy.dialects._json import copied
from proxy.dialects._request import (
    SYSTEM_ROLES,
    ApiRequest,
    Chain,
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
from proxy.dialects.responses.echo import DIVIDER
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
        self._extended_item: Json | None = None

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
            self._extended_item = item
            self._extend(item, "content", text)
        else:
            self._echo.setdefault("instructions", None)
            self._extend(self.body, "instructions", text)

    def caches_at_breakpoints(self, model: str | None) -> bool:
        return is_newer_gpt(model) or uses_openai_marks(self.body, self._items)

    def in_blocks(self, marking: Marking) -> Json | None:
        mark = openai_mark(self.body, self._items, system_messages(self._items), marking)
        if self._extended_item:
            return self._with_blocks("input", self._extended_item, mark)
        fields = self.without_planted()
        if fields is None:
            return None
        # `instructions` takes no mark, and as an item it would outlive its turn. So a divider after it is marked.
        own = {"role": "developer", "content": self._blocks(DIVIDER, mark)}
        items = self._listed()
        opening = list(takewhile(lambda item: item.get("role") in SYSTEM_ROLES, items))
        return fields | {"input": [*opening, own, *items[len(opening) :]]}

    def without_planted(self) -> Json | None:
        drops_items = self.body.get("truncation") == "auto" or self.body.get("context_management")
        if self._extended_item or drops_items or not self._own_prompt:
            return None
        return {"instructions": self._own_prompt}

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

    def _listed(self) -> list[Json]:
        text = self.body.get(self.items_field)
        return [{"role": "user", "content": text}] if isinstance(text, str) else self._items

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
