"""JSON in which integers of any length stay exact. orjson alone reads one past 64 bits as a float."""

from contextlib import suppress
from typing import Any

import orjson
from pydantic_core import from_json, to_json

_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_PAST_64_BITS = b"0" * 19


def loads(source: bytes | str) -> Any:
    """Raises a ValueError that names the place and quotes nothing."""
    # Values stay out of the parser's cache, which would keep them after the request.
    return from_json(source, allow_inf_nan=False, cache_strings="keys")


def loads_any_depth(source: bytes) -> Any:
    """The same in a third of the time, for a caller that limits the nesting itself."""
    if _PAST_64_BITS not in source.translate(_DIGITS):
        with suppress(orjson.JSONDecodeError):
            return orjson.loads(source)
    return loads(source)


def dumps(data: Any) -> bytes:
    try:
        return orjson.dumps(data)
    except TypeError:  # A long integer, which only the slower library writes.
        return to_json(data)


def copied(data: Any) -> Any:
    return loads(dumps(data))
