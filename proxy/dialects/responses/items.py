"""The output items of a Responses answer: their parts, and how a whole one is filtered."""

from proxy.dialects._answer import rewrite_call, rewrite_fields
from proxy.dialects._calls import call_in, is_run_by_application
from proxy.dialects._fields import ITEM, Json, count, objects, type_of
from proxy.dialects._joined import WholeParts
from proxy.guards._guard import Kind
from proxy.guards.texts import Choice

PARTS = {
    "output_text": Kind.TEXT,
    "refusal": Kind.REFUSAL,
    "summary_text": Kind.REASONING,
    "reasoning_text": Kind.REASONING,
}
# For each streamed text, by the middle of its event names: its part's type, and the list that holds the part.
TEXTS = {
    "output_text": ("output_text", "content"),
    "refusal": ("refusal", "content"),
    "reasoning_text": ("reasoning_text", "content"),
    "reasoning_summary_text": ("summary_text", "summary"),
}
NAMES = {part_type: name for name, (part_type, _) in TEXTS.items()}
_PLACE = ("item_id", "output_index", "content_index", "summary_index", "command_index")
STREAMED_ITEMS = ("message", "reasoning")


def text_field(part_type: str) -> str:
    return "refusal" if part_type == "refusal" else "text"


def place_of(event: Json) -> Json:
    return {key: event[key] for key in _PLACE if key in event}


def index_of(event: Json) -> int:
    return count(event, "content_index") + count(event, "summary_index") + count(event, "command_index")


def text_event(name: str, step: str, place: Json, **fields: str) -> Json:
    logprobs: Json = {"logprobs": []} if name == "output_text" else {}
    return {"type": f"response.{name}.{step}", **place, **fields, **logprobs}


def kept_items(items: list[Json], choice: Choice) -> list[Json]:
    """Filter a complete output. Its `output_text` is one text, and so is each other kind of part within an item."""
    texts = WholeParts(
        (None if type_of(part) == "output_text" else (position, type_of(part)), part)
        for position, item in enumerate(items)
        for part in (*objects(item.get("summary")), *objects(item.get("content")))
        if type_of(part) in PARTS
    )
    return [item for item in items if keeps_item(item, choice, texts)]


def keeps_item(item: Json, choice: Choice, texts: WholeParts | None = None) -> bool:
    """Filter an item. The one that is stopped keeps its beginning, if it would have been streamed.

    Without `texts`, it is a stream's copy, whose text parts have been filtered already.
    """
    if is_run_by_application(item) and (call := call_in(item, ITEM)):
        rewrite_call(item, call, choice)
        return not choice.blocked
    was_blocked = choice.blocked
    lists = [key for key in ("summary", "content") if isinstance(item.get(key), list)]
    for key in lists:
        item[key] = [part for part in objects(item[key]) if keeps_part(part, choice, texts)]
    rewrite_fields(item, [key for key in item if key not in lists], choice, Kind.OTHER)
    if choice.blocked and "status" in item:
        item["status"] = "incomplete"
    return not was_blocked and (not choice.blocked or type_of(item) in STREAMED_ITEMS)


def keeps_part(part: Json, choice: Choice, texts: WholeParts | None = None) -> bool:
    was_blocked, kind = choice.blocked, PARTS.get(type_of(part))
    field = text_field(type_of(part)) if kind else None
    if texts and kind and field:
        texts.filter(part, field, choice, kind)
    rewrite_fields(part, [key for key in part if key != field], choice, Kind.OTHER, "content")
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
