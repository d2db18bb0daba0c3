"""Reads the parts of a date: numbers, written or spoken, and a month's name."""

import re
from typing import NamedTuple

from recognizers_tr._numbers import words as numerals
from recognizers_tr._numbers.words import MONTHS
from recognizers_tr._scan.text import Text, Token

_ENGLISH = "january february march april may june july august september october november december".split()
MONTH_NAMES = {name[:cut]: n for names in (MONTHS, _ENGLISH) for n, name in enumerate(names, 1) for cut in (3, None)}
_ORDINALS = ("st", "nd", "rd", "th")
_OF = ("in", "un", "nin", "nun")
_ITS_MONTH = re.compile(rf"({'|'.join(MONTHS)}|ocag|aralig)(?:[iu](?:nd[ae])?)?").fullmatch
_joins = re.compile(r" ?[./,\\_-]? ?|  ").fullmatch


class Part(NamedTuple):
    digits: str
    start: int
    end: int
    named: bool = False
    """A month, by its name."""


def parts(text: Text, first: Token) -> list[Part]:
    """Up to three, from `first` on, or from the name of a month just before it."""
    found: list[Part] = []
    if (earlier := text.previous(first.start)) and earlier.word in MONTH_NAMES and _joins(earlier.gap):
        found.append(Part(f"{MONTH_NAMES[earlier.word]:02}", earlier.start, earlier.end, True))
    token: Token | None = first
    while token and (part := _part(text, token)):
        found.append(part)
        if len(found) == 3 or (len(part.digits) > 4) or not (token := text.next(part.end)):
            break
        # `1970'in 3 martı`
        if len(found) == 1 and len(part.digits) == 4 and token.word in _OF and token.gap in ("", " ", "'"):
            return _of_a_year(text, part, token) or found
        # `14th of March`
        while token and len(found) == 1 and (token.word == "of" or (token.word in _ORDINALS and not token.gap)):
            token = text.next(token.end)
        if (
            token is None
            or not _joins(token.gap)
            or (token.gap == ", " and not found[0].named)
            or (token.gap == "," and text.tables.cell(first.start + text.base))
        ):
            break
    return found


def _of_a_year(text: Text, year: Part, ending: Token) -> list[Part]:
    day = text.next(ending.end)
    month = text.next(day.end) if day and day.word.isdigit() else None
    if not (day and month and (named := _ITS_MONTH(month.word))):
        return []
    number = f"{MONTH_NAMES[named[1].replace('ocag', 'ocak').replace('ralig', 'ralik')]:02}"
    return [year, Part(day.word, day.start, day.end), Part(number, month.start, month.end, True)]


def _part(text: Text, token: Token) -> Part | None:
    if token.word[0] <= "9":
        return Part(token.word, token.start, token.end)
    if token.word in MONTH_NAMES:
        return Part(f"{MONTH_NAMES[token.word]:02}", token.start, token.end, True)
    if not (options := numerals.spoken(text, token, True)):
        return next(
            (Part(f"{n:02}", token.start, token.start + len(name), True) for n, name in _inflected(token)), None
        )
    group = options[-1]
    if group.digits == "0" and (following := text.next(group.end)) and (ones := numerals.spoken(text, following, True)):
        return Part("0" + ones[0].digits, token.start, ones[0].end)
    return Part(group.digits, token.start, group.end)


def _inflected(token: Token) -> list[tuple[int, str]]:
    return [(n, name) for n, name in enumerate(MONTHS, 1) if token.word[:-2] == name or token.word[:-3] == name]


def goes_on(text: Text, end: int) -> bool:
    """More numbers are joined to it, as in a version."""
    return re.match(r"[./-][0-9]", text.after(end, 2)) is not None
