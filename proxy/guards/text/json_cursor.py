"""Following a JSON text as it arrives: whether it is JSON so far, and the path of the place where it stands."""

import re
from enum import Enum, auto

Path = tuple[str | int, ...]

_TOKEN = re.compile(r"""```\w*|[{}\[\]:,"']|[^\s{}\[\]:,"']+""")
_STRING_BODY = {quote: re.compile(rf"(?:[^{quote}\\]++|\\.)*+", re.DOTALL) for quote in "\"'"}
_BARE = re.compile(r"[\d.eE+-]+|true|false|null")
_PYTHON_BARE = re.compile(r"[\d.eE+-]+|true|false|null|True|False|None")
_OPENING = re.compile(r"\s*(?:```\w*\s*)?[{\[]")


class _Next(Enum):
    ROOT = auto()
    KEY = auto()
    COLON = auto()
    VALUE = auto()
    COMMA = auto()
    NOTHING = auto()
    """The root has closed. Only another object may follow, as in JSON Lines."""


def opens_like_json(text: str) -> bool:
    return _OPENING.match(text) is not None


class JsonCursor:
    """A chunk must not end inside an escape, `true`, `false` or `null`. Keys in the path stay escaped."""

    def __init__(self, *, python: bool = False) -> None:
        """`python`: also read a printed dict or list, which is how some frameworks send a tool's result."""
        self.broken = False
        self.path: list[str | int] = []
        self._quotes = "\"'" if python else '"'
        self._bare = _PYTHON_BARE if python else _BARE
        self._next = _Next.ROOT
        self._quote = ""
        self._in_bare = False

    @property
    def in_string(self) -> bool:
        return bool(self._quote) and not self.broken

    @property
    def in_key(self) -> bool:
        return self.in_string and self._next is _Next.COLON

    @property
    def at_value(self) -> bool:
        """A value comes next, or a bare one is under way."""
        return not self.broken and not self._quote and (self._next is _Next.VALUE or self._in_bare)

    def feed(self, text: str) -> None:
        at = 0
        while at < len(text) and not self.broken:
            if self._quote:
                at = self._read_string(text, at)
            elif token := _TOKEN.search(text, at):
                self._in_bare &= token.start() == at
                self.broken = not self._takes(token[0])
                at = token.end()
            else:
                self._in_bare = False
                return

    def _read_string(self, text: str, at: int) -> int:
        body = _STRING_BODY[self._quote].match(text, at)
        assert body is not None
        if self._next is _Next.COLON:
            self.path[-1] = f"{self.path[-1]}{body[0]}"
        if text.startswith(self._quote, body.end()):
            self._quote = ""
        return body.end() + 1

    def _takes(self, token: str) -> bool:
        goes_on, self._in_bare = self._in_bare, False
        expected = self._next
        if token in "{[":
            self.path.append("" if token == "{" else 0)
            self._next = _Next.KEY if token == "{" else _Next.VALUE
            return expected in (_Next.ROOT, _Next.VALUE) or (expected is _Next.NOTHING and token == "{")
        if not self.path:
            return token.startswith("```")
        in_object = isinstance(self.path[-1], str)
        if token in "}]":
            self.path.pop()
            self._next = _Next.COMMA if self.path else _Next.NOTHING
            return in_object == (token == "}") and expected is not _Next.COLON
        if token == ",":
            last = self.path[-1]
            self.path[-1], self._next = ("", _Next.KEY) if isinstance(last, str) else (last + 1, _Next.VALUE)
            return expected is _Next.COMMA
        if token == ":":
            self._next = _Next.VALUE
            return expected is _Next.COLON
        if token in self._quotes:
            self._quote, self._next = token, _Next.COLON if expected is _Next.KEY else _Next.COMMA
            return expected in (_Next.KEY, _Next.VALUE)
        self._next, self._in_bare = _Next.COMMA, True
        return (expected is _Next.VALUE or goes_on) and self._bare.fullmatch(token) is not None
