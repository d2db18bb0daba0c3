"""The caller's W3C `traceparent` header."""

import re
from typing import NamedTuple

_TRACEPARENT = re.compile(r"(?!ff)[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})(?:-|\Z)")


class TraceParent(NamedTuple):
    trace_id: str
    span_id: str
    flags: str


def trace_parent(header: str | None) -> TraceParent | None:
    match = _TRACEPARENT.match(header) if header else None
    return TraceParent(*match.groups()) if match else None
