"""A value's letters and digits, however its numbers were written or spoken."""

import re
from collections.abc import Callable

from recognizers_tr._numbers import words as numerals
from recognizers_tr._scan.text import WORD, Text

_SPOKEN_OPENING = re.compile(r"\A\s*(?:arti|o|te ?re|t ?r)(?![a-z])")


def parts(folded: str) -> list[str]:
    """The words and numbers of a value, with number words as digits."""
    words = WORD.findall(folded)
    if numerals.OPENINGS.isdisjoint([word[:6] for word in words]):
        return words
    text, words, position = Text(folded), [], 0
    while found := WORD.search(folded, position):
        token = text.next(found.start())
        options = numerals.spoken(text, token) if token else []
        words.append(options[-1].digits if options else found[0])
        position = options[-1].end if options else found.end()
    return words


def letters_and_digits(folded: str, valid: Callable[[str], bool] | None = None) -> str:
    """Number words can be read in several ways; `valid`, a checksum or a number plan, picks one."""
    if (key := folded.replace(" ", "")).isdigit():
        return key
    key = "".join(parts(folded))
    if valid and re.search("[a-z]", folded):
        return _valid_reading(Text(folded), valid) or key
    return key


def without_spoken_opening(folded: str) -> str:
    return folded if folded.isdigit() else _SPOKEN_OPENING.sub("", folded).replace("(0)", "")


def _valid_reading(text: Text, valid: Callable[[str], bool]) -> str | None:
    first = text.next(0)
    groups = numerals.run(text, first) if first else []
    if first is None or not groups or WORD.search(text.low, groups[-1].end):
        return None
    readings = [
        "".join(g.digits for g in reading) for reading in (groups, *numerals.other_readings(text, first, groups))
    ]
    return next(filter(valid, readings), readings[0])
