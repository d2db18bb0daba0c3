"""JSON in which integers of any length stay exact. orjson alone reads one past 64 bits as a float."""

from typing import Any

import orjson
from pydantic_core import from_json, to_json


def loads(source: bytes | str) -> Any:
    """Raises a ValueError that names the place and quotes nothing."""
    # Values stay out of the parser's cache, which would keep them after the request.
    return from_json(source, allow_inf_nan=False, cache_strings="keys")


def dumps(data: Any) -> bytes:
    try:
        return orjson.dumps(data)
    except TypeError:  # A long integer, which only the slower library writes.
        return to_json(data)


def copied(data: Any) -> Any:
    return loads(dumps(data))
