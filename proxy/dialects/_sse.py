"""Server-sent events: cutting a byte stream into events, and writing them."""

import re
from typing import Any, NamedTuple

from proxy.dialects._json import dumps
from proxy.errors import UpstreamFault

KEEP_ALIVE = b": keep-alive\n\n"
_CR, _LF = b"\r\n"  # Looking for a number in bytes is several times quicker than looking for bytes.
_BOM = b"\xef\xbb\xbf"
_PINGS = (b"ping", b"keepalive", b"keep-alive", b"heartbeat")
_LINE_END = re.compile(rb"\r\n?")
_ONE_LINE = re.compile(rb"data: \{[^\n]*+\n\n").fullmatch
_TOKEN_BYTES = 1024


class Event(NamedTuple):
    name: bytes
    data: bytes | None
    """None for a comment, a ping, or any other block without data."""
    raw: bytes


class EventSplitter:
    """Works on bytes: a read can end inside a character, and U+2028 is no line end here."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._short = min(limit, _TOKEN_BYTES)
        self._pending = bytearray()
        self._after_cr = False

    def feed(self, data: bytes, *, strict: bool = True) -> list[Event]:
        """Unless `strict`, an event over the limit comes out in pieces that have no data."""
        if self._after_cr or _CR in data:
            data = self._with_plain_line_ends(data)
        pending = self._pending
        if pending:
            complete = b"\n\n" in pending[-1:] + data
            pending += data
            data = bytes(pending) if complete else b""
            if complete:
                pending.clear()
        *blocks, rest = data.split(b"\n\n")
        pending += rest
        events = [_event(block) for block in blocks if block]
        if len(pending) > self._limit or (len(data) > self._limit and max(map(len, blocks)) > self._limit):
            if strict:
                raise UpstreamFault("event_too_large", "The upstream sent an event over limits.event_bytes.")
            events.append(Event(b"", None, bytes(pending)))
            pending.clear()
        return events

    def lone_data(self, data: bytes) -> bytes | None:
        """The data of a read that is one short event of one line, as a token's is."""
        is_lone = len(data) <= self._short and _ONE_LINE(data) and not (_CR in data or self._pending or self._after_cr)
        return data[6:-2] if is_lone else None

    def close(self) -> list[Event]:
        """A last event that lacks its blank line."""
        return self.feed(b"\n\n", strict=False) if self._pending.strip() else []

    def _with_plain_line_ends(self, data: bytes) -> bytes:
        if not data:
            return data
        rest = data.removeprefix(b"\n") if self._after_cr else data
        self._after_cr = data.endswith(b"\r")
        return _LINE_END.sub(b"\n", rest)


def _event(block: bytes) -> Event:
    if block.startswith(b"data: {") and _LF not in block:
        return Event(b"", block[6:], block + b"\n\n")
    name, lines = b"", []
    for line in block.removeprefix(_BOM).split(b"\n"):
        field, _, value = line.partition(b":")
        if field == b"data":
            lines.append(value.removeprefix(b" "))
        elif field == b"event":
            name = value.strip()
    data = b"\n".join(lines).strip()
    return Event(name, data if data and name not in _PINGS and data not in _PINGS else None, block + b"\n\n")


def frame(data: Any, name: str | None = None) -> bytes:
    return b"%bdata: %b\n\n" % (b"event: %b\n" % name.encode() if name else b"", dumps(data))
