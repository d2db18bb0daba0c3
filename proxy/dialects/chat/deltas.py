"""Joining the structured deltas of a Chat Completions stream, such as tool calls, the way the SDKs do."""

from io import StringIO
from typing import Any

from proxy.dialects._fields import Json

_REPEATED = ("id", "type", "name", "format", "role")
_MOST_INTERLEAVED = 128


def merged(old: Any, new: Any, key: str) -> Any:
    """A growing string becomes a buffer, since adding to it each time would take quadratic time. See `joined`."""
    if isinstance(old, dict) and isinstance(new, dict):
        old.update({name: merged(old.get(name), value, name) for name, value in new.items()})
    elif isinstance(old, list) and isinstance(new, list):
        for item in new:
            if earlier := _continued(old, item, key):
                merged(earlier, item, key)
            else:
                old.append(item)
    elif isinstance(old, str | StringIO) and isinstance(new, str):
        return _longer(old, new, key)
    elif new is not None:
        return new
    return old


def joined(node: Any) -> Any:
    if isinstance(node, dict):
        return {key: joined(value) for key, value in node.items()}
    if isinstance(node, list):
        return [joined(value) for value in node]
    return node.getvalue() if isinstance(node, StringIO) else node


def _longer(old: str | StringIO, new: str, key: str) -> str | StringIO:
    if not new or not old or (key in _REPEATED and new == old):
        return old or new
    buffer = old if isinstance(old, StringIO) else StringIO(newline="")
    buffer.write(new if buffer is old else f"{old}{new}")
    return buffer


def _continued(items: list[Any], item: Any, key: str) -> Json | None:
    if not isinstance(item, dict) or key == "annotations":
        return None
    # Gemini leaves the index out, or gives every call index 0. An id or a name then tells its calls apart.
    is_named = isinstance(item.get("function"), dict) and item["function"].get("name")
    if is_named and item.get("index") is None and not item.get("id"):
        return None
    for earlier in reversed(items[-_MOST_INTERLEAVED:]):
        if isinstance(earlier, dict) and all(_agree(earlier.get(k), item.get(k)) for k in ("id", "type", "index")):
            return None if earlier.get("signature") and item.get("thinking") else earlier  # A signature ends a block.
    return None


def _agree(old: Any, new: Any) -> bool:
    return old in (None, "") or new in (None, "") or bool(old == new)
