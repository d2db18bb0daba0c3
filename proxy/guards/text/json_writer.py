"""Putting a replacement into a text: JSON stays valid, and the writer knows when it stands inside a URL."""

import re

import orjson

from proxy.guards.text.json_cursor import JsonCursor
from proxy.guards.text.url_tracker import UrlTracker

JSON_OPENINGS = "{[`"
_ESCAPED = re.compile(r"\\.", re.DOTALL)
_BETWEEN_STRINGS = re.compile(r'"[^"]*"?')
_NUMBER = "0123456789.eE+-"
_LONGEST_NUMBER = 32
_LETTER = re.compile(r"[^\W\d]")
_INTEGER = re.compile(r"[1-9][0-9]*")


class Writer:
    """Sees all of a text in order. It reads what has passed only when a replacement needs to know."""

    def __init__(self, *, is_markdown: bool = True) -> None:
        self._unread: list[str] = []
        self._unfollowed: list[str] = []
        self._urls = UrlTracker(is_markdown=is_markdown)
        self._is_json: bool | None = None
        self._json = JsonCursor()
        self._number_start = ""
        """Held back: if the rest of this number is masked, a quote has to go before it."""
        self._in_number = False

    def plain(self, source: str) -> str:
        self._unread.append(source)
        if self._is_json is None and (opening := source.lstrip()):
            self._is_json = opening[0] in JSON_OPENINGS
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

    @property
    def key(self) -> str:
        """Of the JSON field that is being written."""
        self._read()
        return str(self._json.path[-1]) if self._json.path and not self._json.broken else ""

    def in_url(self) -> bool:
        self._read()
        self._urls.follow("".join(self._unfollowed), is_json=bool(self._is_json))
        self._unfollowed.clear()
        return self._urls.inside

    def replace(self, source: str, text: str) -> str:
        self._read()
        before, self._number_start = self._number_start, ""
        if self._json.in_string:
            written = before + self._in_string(source, text)
        elif self._is_bare_value(source):
            written = self._as_value(before, text)
        else:
            self._is_json, self._json.broken, written = False, True, before + text
        self._unfollowed.append(written)
        return written

    def close(self) -> str:
        return '"' if self._in_number else self._number_start

    def _is_bare_value(self, source: str) -> bool:
        """Prose opens with a bracket too, as in `[[PERSON_k7f3qa2m], 12:30]`: only an object makes that JSON."""
        in_object = any(isinstance(step, str) for step in self._json.path)
        return self._json.at_value and (in_object or not _LETTER.search(source))

    def _in_string(self, source: str, text: str) -> str:
        # A value that runs over several strings leaves their punctuation behind, and nothing else.
        between = "".join(_BETWEEN_STRINGS.findall(_ESCAPED.sub("", source)))
        written = _escaped(text) + re.sub(r"\d+", "0", between)
        self._json.feed(written)
        return written

    def _as_value(self, before: str, text: str) -> str:
        self._json.feed("0")
        if self._in_number or _INTEGER.fullmatch(text):
            return before + _escaped(text)
        # It was a bare number. The quote closes after any fraction, as in 10000000146.0.
        self._in_number = True
        return f'"{before}{_escaped(text)}'

    def _read(self) -> None:
        text = "".join(self._unread)
        self._unread.clear()
        self._unfollowed.append(text)
        self._json.feed(text)
        self._is_json = not self._json.broken


def _escaped(text: str) -> str:
    return orjson.dumps(text).decode()[1:-1]
