"""Markdown's stars run into a partial form's, as in `**M*** K*****`. So what holds one loses its bold or italics."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

from proxy.guards.pii.reading import Found


class LeftOut:
    """Marks stars that are not delivered."""


Piece = tuple[str, Found | None]
Marked = tuple[str, Found | LeftOut | None]

_PARTS = re.compile(r"(\*+|\n)")
_LONGEST = 120
"""Characters that are held back after opening stars. A value counts as one."""
# The link guard has judged the text with its stars, so leaving them out must not put a link or an image together.
_BEFORE_OPENING = frozenset(' \t\n("“|>')
_ONLY_WORDS = re.compile(r"""(?:[\w .,;'’"“”()%₺+?–—-]|:(?= |\Z))*""")


class Emphasis:
    """Holds an emphasis back until it closes. No cut of the stream changes what it decides."""

    def __init__(self, has_stars: Callable[[str, Found], bool], may_have_stars: Callable[[], bool]) -> None:
        self._has_stars, self._may_have_stars = has_stars, may_have_stars
        self._held: list[Piece] = []
        """From the opening stars on."""
        self._size = 0
        self._stars = ""
        """A row that may go on."""
        self._last = " "

    @cached_property
    def _is_needed(self) -> bool:
        return self._may_have_stars()

    def feed(self, pieces: Sequence[Piece], *, final: bool) -> list[Marked]:
        out: list[Marked] = []
        for piece, found in pieces:
            if self._held or self._stars or (not found and "*" in piece and self._is_needed):
                for part in [piece] if found else filter(None, _PARTS.split(piece)):
                    self._read(out, part, found)
            else:
                out.append((piece, found))
                self._last = "x" if found else piece[-1:] or self._last
        if final:
            self._end_stars(out, " ")
            self._release(out)
        return out

    def _read(self, out: list[Marked], part: str, found: Found | None) -> None:
        if not found and part[0] == "*":
            self._stars += part
            return
        self._end_stars(out, "x" if found else part[0])
        self._last = "x" if found else part[-1]
        if not self._held:
            out.append((part, found))
            return
        self._held.append((part, found))
        self._size += 1 if found else len(part)
        if part == "\n" or self._size > _LONGEST:
            self._release(out)

    def _end_stars(self, out: list[Marked], following: str) -> None:
        stars, self._stars = self._stars, ""
        if not stars:
            return
        if self._held and stars == self._held[0][0] and not self._last.isspace():
            inside = self._held[1:]
            is_words = _ONLY_WORDS.fullmatch("".join("x" if found else piece for piece, found in inside))
            mark = (
                LeftOut()
                if is_words and any(found and self._has_stars(piece, found) for piece, found in inside)
                else None
            )
            out += (stars, mark), *inside, (stars, mark)
            self._held, self._size = [], 0
            return
        self._release(out)
        if len(stars) <= 2 and self._last in _BEFORE_OPENING and not following.isspace():
            self._held.append((stars, None))
        else:
            out.append((stars, None))

    def _release(self, out: list[Marked]) -> None:
        out += self._held
        self._held, self._size = [], 0
