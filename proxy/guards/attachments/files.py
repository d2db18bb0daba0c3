"""Tells what an attachment is, and gives its text or the reason why there is none."""

import base64
import re
from collections.abc import Callable
from typing import Literal

from proxy import pacing
from proxy.guards._guard import Attachment
from proxy.settings import Limits

Cause = Literal[
    "image", "audio", "video", "reference", "other_type", "not_utf8", "damaged", "encrypted", "scanned", "too_large"
]

# Not RTF, e-mail or SVG: they are text too, but hold their content in encodings that no recognizer reads.
_is_text_type = re.compile(
    r"text/(?!rtf|richtext).+|application/(?:x-|.+\+)?(?:(?:nd)?jsonl?|xml|yaml|toml|csv|markdown|sql)"
).fullmatch
_is_text_name = re.compile(r"\.(?:txt|text|log|csv|tsv|jsonl?|ndjson|md|markdown|xml|html?|ya?ml|toml|sql)\Z").search
# Browsers on Windows call a CSV file Excel's.
_VAGUE_TYPES = ("", "application/octet-stream", "application/vnd.ms-excel")
_MEDIA = {"image": "An image", "audio": "Audio", "video": "A video"}


class Unreadable(Exception):
    """The `reason` is a sentence for the client. It never quotes the file or its name."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(cause)
        self.cause = cause
        self.reason = reason


def text_of(attachment: Attachment, limits: Limits, read_pdf: Callable[[bytes], str]) -> str:
    if attachment.kind != "file":
        raise Unreadable(attachment.kind, f"{_MEDIA[attachment.kind]} cannot be searched for personal data.")
    content = _content(attachment, limits.file_bytes)
    media_type = (attachment.media_type or "").partition(";")[0].strip()
    name = (attachment.filename or "").lower()
    if content.startswith(b"%PDF-") or media_type == "application/pdf" or name.endswith(".pdf"):
        return read_pdf(content)
    if not (_is_text_type(media_type) or (media_type in _VAGUE_TYPES and _is_text_name(name))):
        raise Unreadable("other_type", "An attached file is neither a PDF nor text (plain, CSV, JSON, Markdown).")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise Unreadable("not_utf8", "An attached text file is not UTF-8. Save it as UTF-8.")
    return text


def _content(attachment: Attachment, limit: int) -> bytes:
    if attachment.data is None:
        raise Unreadable("reference", "A file given by URL or id cannot be read. Send its content as base64.")
    pacing.pause()
    data = attachment.data.replace("\n", "").replace("\r", "").rstrip("=")
    if len(data) * 3 // 4 > limit:
        raise Unreadable("too_large", f"An attached file is larger than {limit} bytes (limits.file_bytes).")
    try:
        return base64.b64decode(data + "=" * (-len(data) % 4), b"-_", validate=True)
    except ValueError:
        raise Unreadable("damaged", "An attached file is damaged: its data is not base64.") from None
