"""The given name of a masked full name, where a tool uses it alone and with no cue: `Hoş geldin Ayşe`."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from proxy.guards.pii.honorifics import HONORIFIC
from proxy.guards.pii.variants import is_greeted
from recognizers_tr import Finding
from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.vocabulary import LIST, VOCABULARY

_MOST = 64
_SHORTEST = 3
_WHOLE = re.compile(r"(?<![\w@./-])[^\W\d_]+(?![\w@-])")
# `Ayşe Kadın fasulye`, `Mehmet Akif Ersoy İlkokulu`, `Ece 20`
_GOES_ON = re.compile(r" (?:[A-ZÇĞİÖŞÜ]|\d+(?![\d.,]* ?(?:TL|puan|lira)))")
_IS_ONLY_A_NAME = "GgBFf-"


class GivenNames:
    def __init__(self) -> None:
        self._names: dict[str, None] = {}
        self._spelled: set[str] = set()
        self._spelled_count = 0

    def add(self, entity: str, value: str) -> None:
        if entity == "PERSON" and len(self._names) < _MOST and " " in value:
            self._names[value] = None

    def may_be_in(self, source: str) -> bool:
        return bool(self._names) and ("\\u" in source or any(name in source for name in self._spellings()))

    def among(self, text: str, findings: Sequence[Finding]) -> list[Finding]:
        """Also those of the names that the text itself holds."""
        own = [text[each.start : each.end] for each in findings if each.entity == "PERSON"][:_MOST]
        names = self._spellings().union(*(_spellings_of(name) for name in own if " " in name))
        ends, added = [finding.end for finding in findings], []
        for start, end in (place for name in names for place in _places(name, text)):
            following = bisect_right(ends, start)
            if (following == len(findings) or findings[following].start >= end) and _is_a_name(text, start, end):
                added.append(Finding(start, end, "PERSON", aided=True))
        return added

    def _spellings(self) -> set[str]:
        if self._spelled_count < len(self._names):
            self._spelled.update(*map(_spellings_of, list(self._names)[self._spelled_count :]))
            self._spelled_count = len(self._names)
        return self._spelled


def _spellings_of(name: str) -> tuple[str, ...]:
    word = name.rpartition(", ")[2].partition(" ")[0]
    if len(word) < _SHORTEST or not word.isalpha():
        return ()
    upper = word.replace("i", "İ").upper()
    return upper, upper[0] + upper[1:].replace("İ", "i").replace("I", "ı").lower()


def _places(name: str, text: str) -> Iterator[tuple[int, int]]:
    at = -1
    while (at := text.find(name, at + 1)) >= 0:
        if (word := _WHOLE.match(text, at)) and word[0] == name:
            yield word.span()


def _is_a_name(text: str, start: int, end: int) -> bool:
    if is_greeted(text, start) or HONORIFIC.match(text, end):
        return True
    if _GOES_ON.match(text, end):
        return False
    # `Deniz manzaralı` and `Umut verici` are words. `Deniz'e` is somebody.
    listed = VOCABULARY.kind(fold(text[start:end]))[LIST]
    return listed in _IS_ONLY_A_NAME or (listed in "WD" and text[end : end + 1] in ("'", "’"))
