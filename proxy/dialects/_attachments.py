"""The parts of a message that hold an image, a sound or a file, in any of the APIs."""

from typing import Literal

from proxy.dialects._fields import Json, string, type_of
from proxy.guards._guard import Attachment

_KINDS: dict[str, Literal["image", "audio", "video", "file"]] = {
    "image": "image",
    "image_url": "image",
    "input_image": "image",
    "computer_screenshot": "image",
    "input_audio": "audio",
    "audio_url": "audio",
    "video_url": "video",
    "input_video": "video",
    "file": "file",
    "input_file": "file",
    "document_url": "file",
    "container_upload": "file",
}
_CACHE_MARKS = ("cache_control", "prompt_cache_breakpoint")


def is_attachment(part: Json) -> bool:
    kind = type_of(part)
    return kind in _KINDS or (kind == "document" and type_of(part.get("source")) not in ("text", "content"))


def attachment_in(part: Json, new: bool) -> Attachment:
    kind = type_of(part)
    inner = part.get("source") or part.get(kind)
    fields = part | inner if isinstance(inner, dict) else part
    media_type, data = string(fields, "media_type"), string(fields, "data", "file_data")
    given = data or string(fields, "url", "file_url", "image_url", kind) or ""
    if given.startswith("data:"):
        head, _, rest = given.partition(",")
        media_type, data = head[5:].partition(";")[0] or None, rest if head.endswith(";base64") else None
    elif "://" in given[:16]:
        data = None
    elif kind == "input_audio" and (audio_format := string(fields, "format")):
        media_type = f"audio/{audio_format}"
    filename = string(fields, "filename", "title", "document_name")
    return Attachment(_KINDS.get(kind, "file"), media_type and media_type.lower(), filename, data, new)


def as_text(part: Json, text: str, text_part: str) -> Json:
    """A document block stays one, since citations count them."""
    if type_of(part) == "document":
        return part | {"source": {"type": "text", "media_type": "text/plain", "data": text}}
    return {"type": text_part, "text": text} | {key: part[key] for key in _CACHE_MARKS if key in part}
