"""The folded text as recognizers see it.

Every read to the right goes through `Text`, which raises `Unsettled` if the answer depends on text that has not
arrived. A recognizer therefore decides exactly as it would on the whole text, or not yet.
"""

import re
from collections.abc import Iterable
from itertools import pairwise

from recognizers_tr._scan.cues import Cues
from recognizers_tr._scan.tables import Tables

END = 1 << 62
"""A position after every other: the frontier of a text that has ended."""

LEFT_CONTEXT = 640
"""No recognizer reads further than this to the left of the unreleased text."""

LETTER = r"[^\x00-\x60\x7b-\x7f]"
WORD = re.compile(rf"{LETTER}{{1,48}}|[0-9]{{1,48}}")
_NEXT = re.compile(rf"([\x00\x03-/:-`{{-\x7f]{{0,24}})({WORD.pattern})?")

_LONGEST_WORD = 48
_OPENING_OF_A_REPLY = 80
_NO_TABLES = Tables(bool)
_NO_CUES = Cues({})
_ONLY_LETTERS = "".join(char if char.islower() else " " for char in map(chr, range(128)))
_CASED_LETTERS = "".join(char if char.isalpha() else " " for char in map(chr, range(128)))
_SHAPES = "".join(
    "A" if char.isupper() else "a" if char.islower() else "0" if char.isdigit() else char
    for char in map(chr, range(128))
)
# Bytes are translated several times faster than a string.
_ONLY_LETTERS_BYTES, _CASED_LETTERS_BYTES, _SHAPES_BYTES = (
    table.encode().ljust(256) for table in (_ONLY_LETTERS, _CASED_LETTERS, _SHAPES)
)
_NUMBER = re.compile(r"0(?<!00)0{0,47}")
_HUMP = re.compile(r"A(?<=[Aa]aA)(?=[Aa])")  # Not the one in `iPhone`.

SUFFIX = re.compile(
    r"[yn]?[aeiu]|n?[dt][ae](?:n|ki|yim|yiz|dir)?|n?[iu]n(?:ki)?|y?l[ae]|[dt][iu]r|y?[dt][iu]|y?m[iu]s|y?[iu]m"
)
"""The case and copula endings that a value takes, folded."""


class Unsettled(Exception):
    """The answer depends on text that has not arrived."""


class Token:
    """A run of letters or of digits, and the gap of other characters before it."""

    __slots__ = ("end", "gap", "start", "word")

    def __init__(self, start: int, end: int, word: str, gap: str) -> None:
        self.start = start
        self.end = end
        self.word = word
        self.gap = gap


class Text:
    """A window on the folded text. Positions count from `base`, where the window begins.

    `cased` keeps the capitals, `low` does not, and `letters` has a space for all that is not a letter. In `shape`
    a capital is `A`, a small letter `a` and a digit `0`, since a search for one character is many times faster than one
    for a class.
    """

    __slots__ = ("base", "cased", "cues", "letters", "low", "open", "question", "shape", "tables")

    def __init__(
        self,
        folded: str = "",
        *,
        open: bool = False,
        question: str = "",
        tables: Tables = _NO_TABLES,
        cues: Cues = _NO_CUES,
    ) -> None:
        self.cased = self.low = self.letters = self.shape = ""
        if folded:
            self.extend(folded)
        self.base = 0
        self.open = open
        self.question = question
        """What the text replies to, folded and in lower case."""
        self.tables = tables
        self.cues = cues

    def extend(self, folded: str) -> None:
        self.cased += folded
        low = folded.lower()
        self.low += low
        if folded.isascii():
            self.letters += low.encode().translate(_ONLY_LETTERS_BYTES).decode()
            self.shape += folded.encode().translate(_SHAPES_BYTES).decode()
        else:
            self.letters += low.translate(_ONLY_LETTERS)
            self.shape += folded.translate(_SHAPES)

    def share(self, other: "Text") -> None:
        """Take the other's text, which saves deriving its forms again."""
        self.cased, self.low, self.letters, self.shape = other.cased, other.low, other.letters, other.shape

    def trim(self, released: int) -> None:
        """Drop what lies out of reach of the absolute position `released`."""
        cut = released - self.base - LEFT_CONTEXT
        if cut > 0:
            self.cased = self.cased[cut:]
            self.low = self.low[cut:]
            self.letters = self.letters[cut:]
            self.shape = self.shape[cut:]
            self.base += cut

    def answers(self, position: int) -> bool:
        """Whether a question was asked, and what stands at `position` may be the answer."""
        return bool(self.question) and position + self.base < _OPENING_OF_A_REPLY

    def last_break(self, start: int, stop: int) -> int:
        """`stop`, or the start of a last word that may not be whole there; but never before `start`."""
        if self.open:
            last = self.letters.rfind(" ", stop - _LONGEST_WORD - 1 if stop > _LONGEST_WORD else 0, stop) + 1
            if last or stop <= _LONGEST_WORD:
                stop = last
        return stop if stop > start else start

    def padded(self, start: int, stop: int) -> str:
        """The letters up to a `last_break`, from one character before `start`, so that whole words have spaces."""
        letters = self.letters[start - 1 : stop] if start else " " + self.letters[:stop]
        return letters if self.open else letters + " "

    def words(self, start: int, stop: int) -> list[str]:
        """The words as they are written, with an empty one for each further character of a gap."""
        cased = self.cased[start:stop]
        if cased.isascii():
            return cased.encode().translate(_CASED_LETTERS_BYTES).decode().split(" ")
        return cased.translate(_CASED_LETTERS).split(" ")

    def word_before(self, position: int) -> str:
        """The last word before `position`, whatever lies between."""
        return self.letters[position - 40 if position > 40 else 0 : position].rstrip().rpartition(" ")[2]

    def places(self, words: Iterable[str], start: int, stop: int, whole_below: int = END) -> list[tuple[int, int]]:
        """The spans at which the words stand. One of `whole_below` letters or more may be a longer word's opening."""
        padded = self.padded(start, stop)
        found = []
        for word in words:
            needle = f" {word} " if len(word) < whole_below else f" {word}"
            position = padded.find(needle)
            while position >= 0:
                if whole := WORD.match(self.letters, start + position):
                    found.append(whole.span())
                position = padded.find(needle, position + 1)
        return found

    def next(self, position: int) -> Token | None:
        """The token after `position`, unless the text ends or a placeholder or long gap comes first."""
        found = _NEXT.match(self.low, position)
        assert found is not None
        end = found.end()
        if self.open and end == len(self.low):
            raise Unsettled
        gap, word = found.groups()
        return Token(position + len(gap), end, word, gap) if word else None

    def after(self, position: int, width: int) -> str:
        """Up to `width` characters of the same line."""
        line, ended, _ = self.low[position : position + width].partition("\n")
        if self.open and not ended and len(line) < width:
            raise Unsettled
        return line

    def before(self, position: int, width: int) -> str:
        return self.low[position - width if position > width else 0 : position]

    def words_before(self, position: int, width: int) -> str:
        """The same, with `taxNumber` written as `tax_number`."""
        start = position - width if position > width else 0
        if self.shape.find("aA", start, position) < 0:
            return self.low[start:position]
        cuts = [start, *[hump.start() for hump in _HUMP.finditer(self.shape, start, position)], position]
        return "_".join([self.low[left:right] for left, right in pairwise(cuts)])

    def numbers(self, start: int, stop: int = END) -> list[tuple[int, int]]:
        """The spans of the runs of digits."""
        if self.shape.find("0", start, stop) < 0:
            return []
        return [number.span() for number in _NUMBER.finditer(self.shape, start, stop)]

    def previous(self, position: int, floor: int | None = None) -> Token | None:
        """The token before `position`, if it starts at or after `floor`. Its `gap` is the one that follows it."""
        found = _NEXT.match(self.before(position, 73)[::-1])
        assert found is not None
        gap, word = found.groups()
        if not word:
            return None
        start = position - found.end()
        if floor is not None and start < floor:
            return None
        return Token(start, start + len(word), word[::-1], gap[::-1])

    def capital(self, token: Token) -> bool:
        return self.cased[token.start].isupper()

    def opens_sentence(self, token: Token) -> bool:
        """Whether the token would have a capital whatever it is."""
        before = self.before(token.start, 6).rstrip(" *\"'(-")
        return not before or before[-1] in ".!?:\n"

    def shouted(self, token: Token) -> bool:
        return self.cased[token.start : token.end].isupper()


def stem(word: str, stems: frozenset[str]) -> str | None:
    """The entry of `stems` that `word` is, alone or with an ending written without its apostrophe."""
    if word in stems:
        return word
    for cut in range(len(word) - 1, max(len(word) - 7, 2), -1):
        if word[:cut] in stems and SUFFIX.fullmatch(word, cut):
            return word[:cut]
    return None
