"""Shows a number to the recognizers of announced values, but only to those of which a hint stands near it."""

import re
from collections.abc import Sequence
from functools import cache

from ahocorasick_rs import AhoCorasick, Implementation

from recognizers_tr._announced.dates import MONTH_NAMES
from recognizers_tr._announced.slips import MENDED
from recognizers_tr._announced.spot import LEAD
from recognizers_tr._numbers import columns
from recognizers_tr._numbers.words import MONTHS, VALUES
from recognizers_tr._scan.text import Text, Token, Unsettled
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_PARTS = "|".join([*VALUES, *MONTHS])
_GOES_ON = "|".join(
    [*VALUES, *MONTHS, *(f"{name}(?![a-z])" for name in MONTH_NAMES), "tane", "yil:? [0-9]", "ay,? (?:yil|2)"]
)
# Most numbers in prose: a small one before an ordinary word, or an amount.
_is_plain = re.compile(
    rf"(?<![^ \n(])(?<!: )(?:(?:[0-9]{{1,2}}|{'|'.join(VALUES)})(?:'|[ ,.:;)]{{1,3}}(?!{_GOES_ON})[a-z]{{2,24}}+[^a-z])"
    r"|[0-9][0-9.,]{0,14}+ (?:tl|lira|adet|yilinda)[^a-z])"
).match
_AFTER_A_MONTH = tuple(f"{month} " for month in MONTHS)
_LINKS = (
    rf"(?:[^a-z\n]{{1,8}}+|(?:(?:{_PARTS})++|[a-z]{{1,2}}|n[iu]n|benim|olan|nolu|numarali|tarihinde|diye)(?![a-z]))"
)
# The rest of the value, and the two words after it that say something. It stops where a sentence does.
_REACH = re.compile(rf"(?:{_LINKS}{{0,20}}+[a-z]{{0,24}}+(?![.!?] )){{0,2}}+[a-z]{{0,24}}+").match
# A telephone number, or a card's.
_LONGER_VALUE = re.compile(
    r"(?:(?:90 ?|0 ?)?\(?[2-5][0-9]{2}\)?[ .-]?[0-9]{3}[ .-]?[0-9]{2}[ .-]?[0-9]{2}"
    r"|[2-69][0-9]{3}(?:[ -][0-9]{4}){3})(?![0-9])"
).match


@cache
def _with_slips(hints: tuple[str, ...]) -> list[str]:
    def is_hinted(word: str) -> bool:
        return any(hint in f" {word} " for hint in hints)

    words = set(filter(is_hinted, set(MENDED.values())))
    return [*hints, *[f" {slip} " for slip, word in MENDED.items() if word in words and not is_hinted(slip)]]


class Announced:
    def __init__(self, entities: Sequence[Entity]) -> None:
        self._readers = [entity.announced for entity in entities if entity.announced]
        each = [_with_slips(tuple(entity.hints)) for entity in entities if entity.announced]
        hints = [(hint, index) for index, some in enumerate(each) for hint in some]
        self._owners = [index for _, index in hints]
        patterns = [hint for hint, _ in hints]
        self._search = AhoCorasick(patterns, implementation=Implementation.DFA).find_matches_as_indexes

    def read(self, text: Text, start: int, end: int) -> Match | None:
        """The value that a token of digits, or a number word, belongs to."""
        if not self._readers or (_is_plain(text.low, start) and not text.low.endswith(_AFTER_A_MONTH, 0, start)):
            return None
        reach = _REACH(text.low, start)
        assert reach is not None
        stop = reach.end()
        if text.open and stop + 2 > len(text.low):
            raise Unsettled
        left = start - LEAD if start > LEAD else 0
        window = f" {text.letters[left:stop]} {text.shape[max(start - 48, 0) : start]} "
        if text.question and text.answers(start):
            window += text.question
        if text.tables.rows:
            window += f" {columns.name(text, start)} "
        if hints := self._search(window, True):
            token = Token(start, end, text.low[start:end], "")
            for index in sorted({self._owners[hint[0]] for hint in hints}):
                if found := self._readers[index](text, token):
                    return None if _is_a_part(text, start, found) else found
        return None


def _is_a_part(text: Text, start: int, found: Match) -> bool:
    """`0532` is no expiry where a telephone number goes on from it: the rest would be left in the open."""
    longer = _LONGER_VALUE(text.after(start, 24))
    if longer is None or found.end == start + longer.end():
        return False
    # Nor does a code run on from a whole mobile or card into the next value.
    is_whole = longer[0].startswith("05") or longer.end() == len("4111 1111 1111 1111")
    return found.end < start + longer.end() or (is_whole and text.low[start + longer.end()] == " ")
