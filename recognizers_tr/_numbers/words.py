"""Reads runs of digits and Turkish number words as groups of digits."""

import re
from collections.abc import Iterator

from recognizers_tr._scan.lexicon import PROVINCES
from recognizers_tr._scan.text import LETTER, SUFFIX, Text, Token

VALUES = {
    **{
        word: n for n, word in enumerate(("sifir", "bir", "iki", "uc", "dort", "bes", "alti", "yedi", "sekiz", "dokuz"))
    },
    "on": 10,
    "yirmi": 20,
    "otuz": 30,
    "kirk": 40,
    "elli": 50,
    "altmis": 60,
    "atmis": 60,
    "yetmis": 70,
    "seksen": 80,
    "doksan": 90,
    "yuz": 100,
    "bin": 10**3,
    "milyon": 10**6,
    "milyar": 10**9,
}
MONTHS = "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik".split()
_NUMBER_WORD = "|".join(VALUES)
# The first word of a token that is all number words, as in `beşyüzotuziki`.
_FIRST_WORD = re.compile(rf"({_NUMBER_WORD})(?:{_NUMBER_WORD})*")
_INFLECTED = re.compile(rf"({_NUMBER_WORD}|dord)(?:{_NUMBER_WORD})*(?:{SUFFIX.pattern})")
# In `5 milyon`, the word is no part of a string of digits.
_OPENERS = [word for word, value in VALUES.items() if value <= 1000]
OPENINGS = frozenset(
    (first + second + third)[:6] for first in _OPENERS for second in ("", *VALUES) for third in ("", *VALUES)
) | {"cift"}
"""The first six letters of every token that can begin a spoken number."""
TRIGGERS = frozenset(opening for opening in OPENINGS if len(opening) < 6) - {"bir"}
LONG_OPENINGS = frozenset(opening for opening in OPENINGS if len(opening) == 6)

_JOINS = re.compile(r"[ \n.,/()*_`|~>+-]{0,6}").fullmatch
_FILLERS = frozenset(("tire", "bosluk", "sey", "ee", "eee", "ii", "iii", "hmm", "sonra"))
_GOES_ON = "|".join(sorted({*_OPENERS, *_FILLERS, *PROVINCES, "dord", "cift", "tane"}))
# Two digits before a short word may be a plate.
_ALONE = re.compile(
    rf"(?<![a-z])(?![0-9]{{4}}:)(?:(?:[0-9]|bir|iki|uc|yuz|bin|[0-9]{{3,5}})[ ,.:;)\"]{{1,3}}(?=[a-z])"
    rf"|(?:[0-9]{{2}}|{_NUMBER_WORD})[ ,.]{{1,2}}(?=[a-z]{{4}}))(?!{_GOES_ON})[a-z]{{1,40}}+[^a-z]|[0-9]{{1,5}}'"
).match
_ONE = re.compile(rf"bir(?<!{LETTER}bir)(?!{LETTER})(?! (?!{_GOES_ON}|{'|'.join(MONTHS)})[a-z]{{1,40}}+[^a-z])")
_INITIALS = frozenset(word[:2] for word in VALUES)
LONGEST_RUN = 96
"""In groups. A longer run is read in overlapping parts."""
LONGEST_VALUE = 26
"""In digits."""


class Group:
    """Digits that were written or spoken as one number, and the gap before them."""

    __slots__ = ("digits", "end", "gap", "spoken", "start")

    def __init__(self, token: Token, end: int, digits: str, spoken: bool) -> None:
        self.start = token.start
        self.gap = token.gap
        self.end = end
        self.digits = digits
        self.spoken = spoken


def ones(text: Text, start: int, stop: int) -> list[tuple[int, int]]:
    """Each `bir` that is not plainly the article. It is too common a word to be one of the `TRIGGERS`."""
    if (first := text.low.find("bir", start, stop)) < 0:
        return []
    return [one.span() for one in _ONE.finditer(text.low, first, stop + 48) if one.end() < stop + (not text.open)]


def stands_alone(text: Text, start: int, end: int) -> bool:
    """Whether the token is a small number with an ordinary word after it, as most numbers in prose are."""
    if _ALONE(text.low, start):
        return True
    # Not so far; but the next word must be whole before that is certain.
    if text.open:
        text.next(end)
    return False


def _first_word(token: Token, inflected: bool) -> str | None:
    if token.word in VALUES:
        return token.word
    if token.word[:2] not in _INITIALS:
        return None
    found = _FIRST_WORD.fullmatch(token.word) or (inflected and _INFLECTED.fullmatch(token.word))
    return found[1] if found else None


def _add(total: int, part: int, value: int) -> tuple[int, int] | None:
    """Extend a number by one word. `total` holds its finished thousands and `part` the rest."""
    if value >= 1000:
        fits = part > (value == 1000) and total % (value * 1000) == 0
        return (total + part * value, 0) if fits else None
    if value == 100:
        return (total, (part or 1) * 100) if 2 <= part <= 9 or (total and not part) else None
    fits = value > 0 and total + part > 0 and part % (10 if value < 10 else 100) == 0
    return (total, part + value) if fits else None


def _repeated(text: Text, token: Token, position: int, times: int) -> list[Group]:
    """`çift sıfır` and `üç tane beş`."""
    following = text.next(position)
    if following is None or following.gap != " " or VALUES.get(following.word, 10) > 9:
        return []
    return [Group(token, following.end, str(VALUES[following.word]) * times, True)]


def spoken(text: Text, token: Token, inflected: bool = False) -> list[Group]:
    """Each number that may begin at a word, the longest last: `kırk beş` is 45, or 40 before a 5."""
    if token.word == "cift":
        return _repeated(text, token, token.end, 2)
    word = _first_word(token, inflected)
    if word is None:
        return []
    value = VALUES.get(word, 4)
    if value > 1000:
        return []
    total, part = (value, 0) if value >= 1000 else (0, value)
    options = [Group(token, token.start + len(word), str(value), True)]
    while (following := text.next(options[-1].end)) and following.gap in ("", " "):
        if following.word == "tane" and len(options) == 1 and 1 < value < 10:
            return options + _repeated(text, token, following.end, value)
        word = _first_word(following, True)
        added = _add(total, part, VALUES.get(word, 4)) if word else None
        if word is None or added is None:
            break
        total, part = added
        options.append(Group(token, following.start + len(word), str(total + part), True))
    return options


def run(text: Text, first: Token, shorten: int = -1) -> list[Group]:
    """The groups that follow one another from `first`, each read as far as it goes, but for the one at `shorten`."""
    groups: list[Group] = []
    token: Token | None = first
    while token and len(groups) < LONGEST_RUN:
        if token.word[0] <= "9":
            groups.append(Group(token, token.end, token.word, False))
        elif options := spoken(text, token, bool(groups) and groups[-1].spoken):
            groups.append(options[-2 if len(groups) == shorten and len(options) > 1 else -1])
        else:
            break
        if len(groups[-1].digits) > LONGEST_VALUE:
            break
        token = text.next(groups[-1].end)
        if token and token.word in _FILLERS:
            token = text.next(token.end)
        if token and token.gap != " " and (not _JOINS(token.gap) or _in_another_cell(text, groups[-1], token)):
            break
    return groups


def _in_another_cell(text: Text, group: Group, token: Token) -> bool:
    """Only short groups can be one value spread over several columns."""
    tables = text.tables
    if not tables.rows or max(len(group.digits), len(token.word)) < 5:
        return False
    return tables.cell(group.start + text.base) != tables.cell(token.start + text.base)


def other_readings(text: Text, first: Token, groups: list[Group]) -> Iterator[list[Group]]:
    """The same run with one pause that the words do not show."""
    for index, group in enumerate(groups):
        if group.spoken and text.low[group.start : group.end] not in VALUES:
            yield run(text, first, index)
