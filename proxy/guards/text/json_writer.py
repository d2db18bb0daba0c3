"""Putting a replacement into a text: JSON stays valid, and the writer knows when it stands inside a URL."""

import re

import orjson

from proxy.guards.text.url_tracker import UrlTracker

_JSON_START = re.compile(r"\s*(?:```\w*\s*)?(?=[{\[])")
_NOT_JSON = re.compile(r"[^\s\d\[\]{}:,.+\-Eetrufalsn]|[\]}]\s*[^\s\]},]")
_ESCAPED = re.compile(r"\\.", re.DOTALL)
_BETWEEN_STRINGS = re.compile(r'"[^"]*"?')
_NUMBER = "0123456789.eE+-"
_LONGEST_NUMBER = 32
_INTEGER = re.compile(r"[1-9][0-9]*")


class Writer:
    """Sees all of a text in order. It reads what has passed only when a replacement needs to know."""

    def __init__(self) -> None:
        self._unread: list[str] = []
        self._unfollowed: list[str] = []
        self._urls = UrlTracker()
        self._is_json: bool | None = None
        self._started = False
        self._in_string = False
        self._number_start = ""
        """Held back: if the rest of this number is masked, a quote has to go before it."""
        self._in_number = False

    def plain(self, source: str) -> str:
        self._unread.append(source)
        if self._is_json is None and (opening := source.lstrip()):
            self._is_json = opening[0] in "{[`"
        if self._in_number:
            rest = source.lstrip(_NUMBER)
            self._in_number = not rest
            source = source[: len(source) - len(rest)] + '"' * bool(rest) + rest
        if self._in_number or not (self._is_json or self._number_start):
            return source
        source = self._number_start + source
        settled = max(len(source.rstrip(_NUMBER)), len(source) - _LONGEST_NUMBER)
        self._number_start = source[settled:]
        return source[:settled]

    def in_url(self) -> bool:
        self._read()
        self._urls.follow("".join(self._unfollowed), is_json=bool(self._is_json))
        self._unfollowed.clear()
        return self._urls.inside

    def replace(self, source: str, text: str) -> str:
        self._read()
        before, self._number_start = self._number_start, ""
        self._unfollowed.append(source)
        return self._in_json(before, source, text) if self._is_json else before + text

    def close(self) -> str:
        return '"' if self._in_number else self._number_start

    def _in_json(self, before: str, source: str, text: str) -> str:
        escaped = orjson.dumps(text).decode()[1:-1]
        if self._in_string:
            # A value that runs over several strings leaves their punctuation behind, and nothing else.
            bare = _ESCAPED.sub("", source)
            self._in_string = bare.count('"') % 2 == 0
            return before + escaped + re.sub(r"\d+", "0", "".join(_BETWEEN_STRINGS.findall(bare)))
        if self._in_number or _INTEGER.fullmatch(text):
            return before + escaped
        # It was a bare number. The quote closes after any fraction, as in 10000000146.0.
        self._in_number = True
        return f'"{before}{escaped}'

    def _read(self) -> None:
        text = "".join(self._unread)
        self._unread.clear()
        self._unfollowed.append(text)
        if not self._started:
            start = _JSON_START.match(text)
            self._started, self._is_json, text = True, start is not None, text[start.end() if start else 0 :]
        if self._is_json:
            parts = _ESCAPED.sub("", text).split('"')
            # Prose can open with a bracket too: "[1] Telefonunuz: …".
            self._is_json = not any(map(_NOT_JSON.search, parts[self._in_string :: 2]))
            self._in_string ^= len(parts) % 2 == 0
