"""The output items of a Responses answer, when they are whole."""

from proxy.dialects._answer import move_citations, rewrite_fields
from proxy.dialects._fields import Json, objects, type_of
from proxy.guards.texts import Choice, Kind

PARTS = {
    "output_text": Kind.TEXT,
    "refusal": Kind.REFUSAL,
    "summary_text": Kind.REASONING,
    "reasoning_text": Kind.REASONING,
}
STREAMED_ITEMS = ("message", "reasoning")
_RUN_BY_APPLICATION = frozenset(
    "function_call custom_tool_call computer_call local_shell_call shell_call apply_patch_call".split()
)


def kind_of(item: Json) -> Kind:
    return Kind.TOOL if type_of(item) in _RUN_BY_APPLICATION else Kind.OTHER


def text_field(part_type: str) -> str:
    return "refusal" if part_type == "refusal" else "text"


def keeps_item(item: Json, choice: Choice) -> bool:
    """Filter an item. The one that is stopped keeps its beginning, if it would have been streamed."""
    was_blocked = choice.blocked
    lists = [key for key in ("summary", "content") if isinstance(item.get(key), list)]
    for key in lists:
        item[key] = [part for part in objects(item[key]) if keeps_part(part, choice)]
    rewrite_fields(item, [key for key in item if key not in lists], choice, kind_of(item))
    if choice.blocked and "status" in item:
        item["status"] = "incomplete"
    return not was_blocked and (not choice.blocked or type_of(item) in STREAMED_ITEMS)


def keeps_part(part: Json, choice: Choice) -> bool:
    was_blocked = choice.blocked
    field = text_field(type_of(part))
    if part.get(field):
        text = choice.whole(part[field], PARTS.get(type_of(part), Kind.OTHER))
        part[field] = text.written
        move_citations(part.get("annotations"), text)
    rewrite_fields(part, [key for key in part if key != field], choice, Kind.OTHER)
    return not was_blocked


def new_part(part_type: str, text: str) -> Json:
    extras: Json = {"annotations": [], "logprobs": []} if part_type == "output_text" else {}
    return {"type": part_type, text_field(part_type): text, **extras}


def notice_item(notice: str, response_id: str | None) -> Json:
    return {
        "id": f"msg_{response_id}_notice",
        "type": "message",
        "role": "assistant",
        "status": "incomplete",
        "content": [new_part("output_text", notice)],
    }
