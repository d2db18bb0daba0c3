"""Putting a replacement into a text: JSON stays valid, and the writer knows when it stands inside a URL."""

import re

import orjson

from proxy.filters.urls import UrlTracker

_JSON_START = re.compile(r'\s*(?:```\w*\s*)?(?:\[\s*)*(?:\{\s*"|\[\s*(?:["\d]|\Z))')
_HEAD = 64
_QUOTE = re.compile(r'\\.|"', re.DOTALL)
_BETWEEN_STRINGS = re.compile(r'"[^"]*"?')
_NUMBER_TAIL = re.compile(r"[\d.eE+-]*")
_INTEGER = re.compile(r"[1-9][0-9]*")


class Writer:
    """Sees all of a text in order. It reads what has passed only when a replacement needs to know."""

    def __init__(self) -> None:
        self._unread: list[str] = []
        self._head = ""
        self._last = ""
        self._is_json = False
        self._in_string = False
        self._in_number = False
        self._urls = UrlTracker()
        self._unfollowed: list[str] = []

    def plain(self, source: str) -> str:
        self._unread.append(source)
        if self._in_number and (end := _match_end(_NUMBER_TAIL, source)) < len(source):
            self._in_number = False
            return f'{source[:end]}"{source[end:]}'
        return source

    def in_url(self) -> bool:
        self._read()
        self._urls.follow("".join(self._unfollowed), is_json=self._is_json)
        self._unfollowed.clear()
        return self._urls.inside

    def replace(self, source: str, text: str) -> str:
        self._read()
        written = self._in_json(source, text) if self._is_json else text
        self._unread.append(source)
        return written

    def close(self) -> str:
        return '"' if self._in_number else ""

    def _in_json(self, source: str, text: str) -> str:
        escaped = orjson.dumps(text).decode()[1:-1]
        if self._in_string:
            # A value that runs over several strings leaves their punctuation behind, and nothing else.
            bare = _QUOTE.sub(lambda match: '"' if match[0] == '"' else "", source)
            return escaped + re.sub(r"\d+", "0", "".join(_BETWEEN_STRINGS.findall(bare)))
        if self._last not in (":", ",", "[") or self._in_number or _INTEGER.fullmatch(text):
            return escaped
        # It was a bare number. The quote closes after any fraction, as in 10000000146.0.
        self._in_number = True
        return f'"{escaped}'

    def _read(self) -> None:
        text = "".join(self._unread)
        self._unread.clear()
        self._head += text[: _HEAD - len(self._head)]
        self._last = text.rstrip()[-1:] or self._last
        self._is_json = _JSON_START.match(self._head) is not None
        if self._is_json:
            self._in_string ^= _QUOTE.findall(text).count('"') % 2 == 1
        self._unfollowed.append(text)


def _match_end(pattern: re.Pattern[str], text: str) -> int:
    match = pattern.match(text)
    return match.end() if match else 0
