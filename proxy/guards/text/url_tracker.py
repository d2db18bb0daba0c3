"""Whether a text has stopped inside a URL, where a restored value would travel to somebody else's server."""

import html
import re

from proxy.guards.text.json_escapes import unescaped

# Markdown and HTML let a URL hold spaces, so each of these runs to its own closing character.
_CLOSERS = {"link": ")", "reference": ">", "double": '"', "single": "'"}
_SIGNS = re.compile(
    r"(?P<link>\]\(|url\()|(?P<reference>\]:\s{0,9}<)"
    r"""|(?:src|srcset|href|action|poster|background)\s{0,9}=\s{0,9}(?:(?P<double>\\?")|(?P<single>')|)"""
    r"|//|https?:|www\.|mailto:|(?<=\w)\.[a-z]{2,24}(?::\d{1,5})?[/?#]|\?\w{1,32}=",
    re.IGNORECASE,
)
_SPACE = re.compile(r"\s")
_SPACE_IN_JSON = re.compile(r'\s|(?<!\\)"|\\n')
_ESCAPE = re.compile(r"\\\\|\\/|\\u[0-9a-fA-F]{4}|&#?\w{1,8};")
_PARENTHESIS = re.compile(r"\\.|[()]")


class UrlTracker:
    def __init__(self) -> None:
        self.inside = False
        self._closer: str | None = None
        self._depth = 0

    def follow(self, text: str, *, is_json: bool) -> None:
        space = _SPACE_IN_JSON if is_json else _SPACE
        text = _ESCAPE.sub(_as_a_browser_reads_it, text)
        at = self._past_closer(text, 0)
        while sign := _SIGNS.search(text, at):
            self.inside, self._closer, self._depth = True, _CLOSERS.get(sign.lastgroup or ""), 1
            at = self._past_closer(text, sign.end())
        if self._closer is None and space.search(text, at):
            self.inside = False

    def _past_closer(self, text: str, at: int) -> int:
        if self._closer is None:
            return at
        end = self._past_parenthesis(text, at) if self._closer == ")" else text.find(self._closer, at) + 1
        if end:
            self._closer = None
        return end or len(text)

    def _past_parenthesis(self, text: str, at: int) -> int:
        for match in _PARENTHESIS.finditer(text, at):
            self._depth += {"(": 1, ")": -1}.get(match[0], 0)
            if not self._depth:
                return match.end()
        return 0


def _as_a_browser_reads_it(escape: re.Match[str]) -> str:
    """An escape can open a URL but never ends one: an escaped space is part of it."""
    character = html.unescape(unescaped(escape[0]))
    return character if character.isalnum() or character in "/:.?=#]([<" else "_"
