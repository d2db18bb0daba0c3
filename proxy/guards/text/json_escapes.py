"""Reading through JSON escapes, which hide letters (`\\u015f`) and word boundaries (`\\n`) from a recognizer."""

import re
from collections import deque

_ESCAPE = re.compile(r'\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]|(?P<unfinished>(?:u[0-9a-fA-F]{0,3})?\Z))')
_SHORT = dict(zip('"\\/bfnrt', '"\\/\b\f\n\r\t', strict=True))


class Escapes:
    """Decodes a stream, and gives back the exact source of each decoded piece, taken in order."""

    def __init__(self) -> None:
        self._unfinished = ""
        self._decoded = 0
        self._taken = 0
        self._escapes: deque[tuple[int, str]] = deque()

    def decode(self, source: str, *, final: bool) -> str:
        if self._unfinished or "\\" in source:
            source = self._decode(self._unfinished + source, final)
        self._decoded += len(source)
        return source

    def source(self, piece: str) -> str:
        start = self._taken
        self._taken += len(piece)
        if not self._escapes:
            return piece
        parts: list[str] = []
        done = 0
        while self._escapes and self._escapes[0][0] < self._taken:
            offset, escape = self._escapes.popleft()
            parts += piece[done : offset - start], escape
            done = offset - start + 1
        return "".join(parts) + piece[done:]

    def _decode(self, source: str, final: bool) -> str:
        self._unfinished = ""
        saved = 0

        def decode_one(match: re.Match[str]) -> str:
            nonlocal saved
            escape = match[0]
            if match["unfinished"] is not None:
                self._unfinished = "" if final else escape
                return escape if final else ""
            self._escapes.append((self._decoded + match.start() - saved, escape))
            saved += len(escape) - 1
            if escape[1] != "u":
                return _SHORT[escape[1]]
            code = int(escape[2:], 16)
            return "\ufffd" if 0xD800 <= code <= 0xDFFF else chr(code)

        return _ESCAPE.sub(decode_one, source)


def unescaped(source: str) -> str:
    return Escapes().decode(source, final=True) if "\\" in source else source
