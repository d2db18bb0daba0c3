"""A token as the models of names and addresses see it."""

from collections.abc import Callable
from functools import lru_cache

from recognizers_tr._scan.text import Text, Token
from recognizers_tr._scan.vocabulary import CUE, FREQUENCY

KindOf = Callable[[str], str]
"""`Vocabulary.kind`, or in training one that has forgotten some names."""

_GAPS = {gap: gap for gap in ("", " ", "'", "-", "_", "+", "/", "@")}
_GAPS |= {", ": ",", ". ": ".", ".": "d", ",": ";", "  ": " ", "', '": ";", '", "': ";", '": "': "=", ": ": ":"}
# The first mark that a gap holds decides.
_MARKS = (
    ('":', "="),
    ("':", "="),
    (":", ":"),
    ("=", ":"),
    ("\n", "n"),
    ("|", ";"),
    (";", ";"),
    ('",', ";"),
    ("',", ";"),
    (".", "."),
    ("?", "."),
    ("!", "."),
    (",", ","),
    ("@", "@"),
    ("(", "("),
    ('"', '"'),
    ("'", '"'),
    (" -", "h"),
    ("- ", "h"),
    ("/", "s"),
)


@lru_cache(128)
def _gap(gap: str) -> str:
    gap = gap.replace("*", "").replace("`", "")
    if gap in _GAPS:
        return _GAPS[gap]
    for mark, name in _MARKS:
        if mark in gap:
            return name
    return " " if gap.isspace() else "~"


class Described:
    """`gap` is one character for the token's gap. `case` is `l`, `T` or `U` for lower, title or upper case."""

    __slots__ = ("case", "end", "gap", "kind", "known", "start", "word")

    def __init__(self, text: Text, token: Token | None, kind_of: KindOf) -> None:
        if token is None:
            self.start = self.end = -1
            self.word, self.kind, self.case, self.gap, self.known = "", "$$$$$", "$", "$", "$"
            return
        self.start, self.end, self.word = start, end, word = token.start, token.end, token.word
        self.gap = _GAPS.get(token.gap) or _gap(token.gap)
        if word[0] <= "9":
            self.kind, self.case, self.known = "#####", "#", "#" * min(len(word), 5)
            return
        self.kind = kind = kind_of(word)
        self.case = "l" if text.cased[start] == word[0] else "T" if text.cased[end - 1] == word[-1] else "U"
        # The word itself is a feature only if it is common enough to have been learned.
        self.known = word if kind[FREQUENCY] != "0" or kind[CUE] != "-" else "?"


NOTHING = Described(Text(), None, str)
"""What lies beyond either end of the text, a placeholder or a long gap."""
