"""The strings that are not text. Every other string is, so a field that is new to the gateway is still filtered."""

from typing import Any

Json = dict[str, Any]

_NAMES = frozenset(
    "id type role status object model index call_id item_id file_id tool_call_id tool_use_id container_id response_id "
    "approval_request_id previous_response_id media_type detail format phase finish_reason service_tier "
    "system_fingerprint".split()
)
_OPAQUE = frozenset(
    "signature thought_signature fingerprint encrypted_content encrypted_index encrypted_stdout obfuscation "
    "file_data partial_image_b64 authorization authorization_token".split()
)
_OPAQUE_DATA = ("base64", "redacted_thinking", "reasoning.encrypted")
_MEDIA = frozenset(
    "image image_url input_image input_audio audio_url video_url input_video file input_file "
    "computer_screenshot container_upload".split()
)


def is_text(holder: Json, key: str, value: str) -> bool:
    if key in _NAMES or key in _OPAQUE:
        return " " in value and key != "authorization"
    if key == "data":
        return holder.get("type") not in _OPAQUE_DATA and "format" not in holder
    if key == "result":
        return holder.get("type") != "image_generation_call"
    return not (key.endswith("url") and value.startswith("data:") and ";base64," in value[:128])


def is_long_number(key: str | int, value: Any) -> bool:
    """Long enough to be an identity number, and no setting or bound of a schema."""
    is_long = isinstance(value, int) and abs(value) >= 10**9
    return is_long and not str(key).lower().startswith(("seed", "max", "min", "exclusive"))


def type_of(node: Any) -> str:
    kind = node.get("type") if isinstance(node, dict) else None
    return kind if isinstance(kind, str) else ""


def is_media(part: Json) -> bool:
    kind = type_of(part)
    return kind in _MEDIA or (kind == "document" and type_of(part.get("source")) not in ("text", "content"))


def is_data(key: str, value: Any) -> bool:
    """The application's or the model's own JSON, in which no key has a meaning for the API."""
    if key == "output":
        return isinstance(value, dict) and type_of(value) != "computer_screenshot"
    return key == "input_examples" or (key in ("input", "arguments", "metadata") and isinstance(value, dict))


def objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def count(holder: Any, *path: str) -> int:
    """A token count from a usage object, or 0 where it is absent or is none."""
    for key in path:
        holder = holder.get(key) if isinstance(holder, dict) else None
    return holder if isinstance(holder, int) and holder >= 0 else 0
