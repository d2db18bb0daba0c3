"""A cheap test of whether `Known` could find a value in a text. A needless yes only costs a scan."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind

from recognizers_tr._numbers.words import VALUES
from recognizers_tr._scan.folding import fold, fold_tightly
from recognizers_tr.canonical import canonical

_LETTERS = bytes(range(ord("a"), ord("z") + 1))
_NUMBER_WORD = re.compile("|".join(sorted((*VALUES, "dord", "cift", "tane"), key=len, reverse=True)))
_ITEM = rf"(?:[0-9]|{_NUMBER_WORD.pattern})"
_GAP = r"(?:[^a-z0-9]|tire|bosluk|nokta|sey|sonra|hmm|e{2,3}|i{2,3}){0,12}+"
_RUN = re.compile(rf"(?<![a-z]){_ITEM}(?:{_GAP}{_ITEM}){{2,}}+")
_SAID = {item: str(value) for item, value in VALUES.items()} | {"dord": "4", "cift": "cift", "tane": "tane"}
_SAID |= {digit: digit for digit in "0123456789"}
_items = AhoCorasick(list(_SAID), MatchKind.LeftmostLongest).find_matches_as_strings
_FEWEST_DIGITS = 4


class Probe(NamedTuple):
    """What every spelling of a value holds: among the text's letters and digits, or among its digits alone."""

    part: bytes
    is_number: bool


def probe(entity: str, value: str) -> Probe:
    normal = fold(canonical(entity, value))
    digits = re.sub("[^0-9]", "", normal)
    if entity == "BIRTH_DATE":
        return Probe(digits[2:4].encode(), True)
    if entity == "ADDRESS":
        # Shorter words may be abbreviated in another way.
        words = [word for word in re.findall("[a-z]{5,}", fold(value)) if word in normal][:1]
    elif entity != "EMAIL" and len(digits) >= _FEWEST_DIGITS:
        return Probe(digits.encode(), True)
    else:
        words = re.findall("[a-z]+", normal.partition("@")[0])
    return Probe(max(words, key=len, default="").encode(), False)


def speaks_numbers(text: str) -> bool:
    """A probe for a number says nothing of such a text."""
    return any(map(_NUMBER_WORD.search, _RUN.findall(fold(text))))


def spoken_digits(text: str) -> str:
    """Its digits in order, whether written or said, for `may_speak`."""
    return "".join(map(_SAID.__getitem__, _items(fold(text))))


def may_speak(digits: str, wanted: Probe) -> bool:
    """Zeros and repeats need no word of their own: `beş yüz`, `çift yedi`. Every other digit does, in its order."""
    left = iter(digits)
    return all(digit in left for digit, _ in groupby(wanted.part.decode().replace("0", "")))


class Sketch:
    def __init__(self, texts: Mapping[int, str]) -> None:
        self._names = list(texts)
        joined = b" ".join(map(fold_tightly, texts.values()))
        self._joined = joined, joined.translate(None, _LETTERS)

    def holders(self, wanted: Probe) -> list[int]:
        joined = self._joined[wanted.is_number]
        if wanted.part not in joined:
            return []
        return [name for name, text in zip(self._names, joined.split(b" "), strict=False) if wanted.part in text]
