"""The strings that are not text. Every other string is, so a field that is new to the gateway is still filtered."""

import re
from typing import Any

Json = dict[str, Any]

ITEM = "item"
"""The place of a message, an item or an event. Any other object's place is the key that it stands under."""

_ENUMS = frozenset(
    "type role status object model index media_type detail format phase finish_reason service_tier".split()
)
_ENUM_WORD = re.compile(r"(?!.*\d{9})[a-z][a-z0-9_./+-]{0,63}")
_OPAQUE = frozenset(
    "call_id item_id file_id tool_call_id tool_use_id container_id response_id approval_request_id "
    "previous_response_id system_fingerprint signature thought_signature thought_signatures fingerprint "
    "encrypted_content encrypted_index encrypted_stdout obfuscation file_data partial_image_b64 authorization "
    "authorization_token".split()
)
_PLACES_WITH_ID = frozenset(
    f"{ITEM} tool_calls reasoning_details reasoning_items audio prompt container conversation pending_safety_checks "
    "acknowledged_safety_checks".split()
)
_OPAQUE_DATA = ("base64", "redacted_thinking", "reasoning.encrypted")


def is_text(place: str, holder: Json, key: str, value: str) -> bool:
    """For the API's own objects only. In a schema, a tool's result or other free JSON, every string is text."""
    if key in _ENUMS:
        return not is_enum(key, value)
    if key in _OPAQUE or (key == "id" and (place in _PLACES_WITH_ID or type_of(holder).endswith("tool_use"))):
        return " " in value and key != "authorization"
    if key == "data":
        kind = type_of(holder)
        return kind not in _OPAQUE_DATA and "input_audio" not in (place, kind)
    if key == "result":
        return holder.get("type") != "image_generation_call"
    return not (key.endswith("url") and value.startswith("data:") and ";base64," in value[:128])


def is_enum(key: str, value: str) -> bool:
    return key in _ENUMS and _ENUM_WORD.fullmatch(value) is not None


def is_signed(block: Json) -> bool:
    """The provider checks it when it comes back, so it is edited in neither direction."""
    kind = type_of(block)
    return kind == "compaction" or (kind in ("thinking", "reasoning.text") and bool(block.get("signature")))


def is_signature(holder: Json, key: str) -> bool:
    """Whether this field binds the model's turn to its wording."""
    if key in ("data", "encrypted_content"):
        return type_of(holder) in ("reasoning", "reasoning.encrypted", "redacted_thinking") and bool(holder[key])
    return key in ("signature", "thought_signature", "thought_signatures") and bool(holder[key])


def signature_name(holder: Json, key: str) -> str:
    """The same in an answer and in every request that resends it. A stream may encrypt one item twice."""
    return (string(holder, "id") if key == "encrypted_content" else None) or str(holder[key])


def first_signature(node: Any) -> str:
    """Its name, or nothing."""
    for key, value in node.items() if isinstance(node, dict) else enumerate(node) if isinstance(node, list) else ():
        if isinstance(key, str) and is_signature(node, key):
            return signature_name(node, key)
        is_nested = isinstance(value, dict | list) and not (isinstance(key, str) and is_data(key, value))
        if is_nested and (name := first_signature(value)):
            return name
    return ""


def is_long_number(key: str | int, value: Any) -> bool:
    """Long enough to be an identity number, and no setting or bound of a schema."""
    is_long = isinstance(value, int) and abs(value) >= 10**9
    return is_long and not str(key).lower().startswith(("seed", "max", "min", "exclusive"))


def type_of(node: Any) -> str:
    kind = node.get("type") if isinstance(node, dict) else None
    return kind if isinstance(kind, str) else ""


def is_data(key: str, value: Any) -> bool:
    """The application's or the model's own JSON, in which no key has a meaning for the API."""
    if key == "output":
        return isinstance(value, dict) and type_of(value) != "computer_screenshot"
    is_object = isinstance(value, dict)
    return key == "input_examples" or (is_object and key in ("input", "arguments", "metadata", "attributes"))


def string(holder: Json, *keys: str) -> str | None:
    """The first of these fields that holds one."""
    return next((holder[key] for key in keys if isinstance(holder.get(key), str) and holder[key]), None)


def objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def count(holder: Any, *path: str) -> int:
    """A token count from a usage object, or 0 where it is absent or is none."""
    for key in path:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder if isinstance(holder, int) and holder >= 0 else 0
