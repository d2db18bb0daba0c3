"""The digits of a text, however they are written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

_UNITS = ["sifir", "bir", "iki", "uc", "dort", "bes", "alti", "yedi", "sekiz", "dokuz"]
_TENS = ["on", "yirmi", "otuz", "kirk", "elli", "altmis", "yetmis", "seksen", "doksan"]
_ENGLISH = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
DIGIT_NAMES = {word: str(value) for names in (_UNITS, _ENGLISH) for value, word in enumerate(names)}
_VALUES = (
    {word: int(digit) for word, digit in DIGIT_NAMES.items()}
    | {word: 10 * value for value, word in enumerate(_TENS, 1)}
    | {"yuz": 100, "bin": 1000, "milyon": 1000, "milyar": 1000}
)
_WORD = "|".join(sorted(_VALUES, key=len, reverse=True))
_PART = re.compile(rf"[0-9]|{_WORD}")
_NUMBER = re.compile(rf"[0-9]+|(?<![a-z])(?:{_WORD})+(?=(?:y?[dt][iu]r?|y?l[ae])?(?![a-z]))")
_SEPARATOR = re.compile(r"(?:\0++|\s++|[^\w\s\0]|_|tire|nokta|bosluk|virgul|ve|sonra|dash|dot|<[a-z/ ]{1,8}>){0,12}")


@dataclass(frozen=True, slots=True)
class DigitRun:
    text: str
    spans: list[tuple[int, int]]
    """Where each digit is written."""


def digit_runs(folded: str) -> Iterator[DigitRun]:
    """Every reading of every run of digits and number words that only separators interrupt."""
    run: list[re.Match[str]] = []
    for number in _NUMBER.finditer(folded):
        if run and not _SEPARATOR.fullmatch(folded, run[-1].end(), number.start()):
            yield from _readings(run)
            run = []
        run += _PART.finditer(folded, *number.span())
    yield from _readings(run)


def _readings(parts: list[re.Match[str]]) -> Iterator[DigitRun]:
    yield _read(parts, unit_joins_tens=True)
    # "otuz iki yüz" is 32 100 or 30 200.
    if any(part[0] == "yuz" for part in parts):
        yield _read(parts, unit_joins_tens=False)


def _read(parts: list[re.Match[str]], *, unit_joins_tens: bool) -> DigitRun:
    text, spans, at, padded = "", [], 0, False
    values = [_VALUES.get(part[0]) for part in parts]
    while at < len(parts):
        if values[at] == 1000:
            at, padded = at + 1, True
            continue
        value, end = _group(values, at, unit_joins_tens)
        digits = parts[at][0] if values[at] is None else str(value).zfill(3 if padded else 1)
        text += digits
        spans += [(parts[at].start(), parts[end - 1].end())] * len(digits)
        at, padded = end, False
    return DigitRun(text, spans)


def _group(values: list[int | None], start: int, unit_joins_tens: bool) -> tuple[int, int]:
    """Read one number below a thousand; return it and where the next starts."""

    def value(at: int) -> int:
        return (values[at] or 0) if at < len(values) else 0

    total, at = 0, start
    if 2 <= value(at) <= 9 and value(at + 1) == 100:
        total, at = 100 * value(at), at + 2
    elif value(at) == 100:
        total, at = 100, at + 1
    if 10 <= value(at) <= 90:
        total, at = total + value(at), at + 1
    starts_next = at > start and not unit_joins_tens and value(at) > 1 and value(at + 1) == 100
    if 1 <= value(at) <= 9 and not starts_next:
        total, at = total + value(at), at + 1
    return total, max(at, start + 1)
