"""Passport numbers: a letter and 8 digits. Other countries' forms count where the sentence announces them."""

import re

from recognizers_tr._numbers import context
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr._numbers.words import Group
from recognizers_tr._scan.text import Text
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_SERIES = re.compile(r"[a-z]*\Z")
_MIXED = re.compile(r"(?=[a-z]*[0-9]+[a-z]+[0-9])[a-z0-9]{8,9}\b")
_DATE = re.compile(r"20[0-3][0-9][01][0-9][0-3][0-9]").fullmatch
_SPOKEN_LETTERS = {"se": "s", "es": "s", "ze": "z"}


def normal(key: str) -> str:
    return _SPOKEN_LETTERS.get(key[:2], key[:2]) + key[2:] if len(key) == 10 else key


def match(text: Text, groups: list[Group], taken: list[Match]) -> Match | None:
    """A passport number whose digits begin the run."""
    if taken or not (sum([len(group.digits) for group in groups]) > 5 or text.before(groups[0].start, 1).isalpha()):
        return None
    return _lettered(text, groups[0].start) or _numbered(text, groups)


def _lettered(text: Text, position: int) -> Match | None:
    """A foreign number with letters among its digits, as in `C01X00T47`, right after its label."""
    if "pas" not in text.before(position, 40):
        return None
    start = position - len(_SERIES.findall(text.before(position, 4))[0])
    found = _MIXED.match(text.after(start, 10))
    if found is None or text.before(start, 1).isalpha():
        return None
    lead = context.Lead(text, start, 0)
    return Match(start, start + found.end(), "PASSPORT") if "PASSPORT" in lead.direct else None


def _numbered(text: Text, groups: list[Group]) -> Match | None:
    digits, end = "", 0
    for group in groups:
        if len(digits) >= 8 or (len(digits) >= 6 and len(digits + group.digits) > 9):
            break
        digits, end = digits + group.digits, group.end
    if not 6 <= len(digits) <= 9:
        return None
    start = groups[0].start
    series = text.previous(start)
    if (
        series is None
        or series.gap.strip("*") not in ("", " ", "-", ".")
        or series.word.isdigit()
        or series.word == "no"
    ):
        letters = ""
    elif len(series.word) <= 2 and text.before(series.start, 1) != "'":
        letters, start = series.word, series.start
    elif not series.gap and series.word[:-1].endswith(("port", "portum", "no")):
        letters, start = series.word[-1], series.end - 1
    else:
        letters = ""
    return Match(start, end, "PASSPORT") if _accepts(text, start, end, letters, digits) else None


def _accepts(text: Text, start: int, end: int, letters: str, digits: str) -> bool:
    written = text.cased[start:end]
    if not letters and not written.isdigit():
        return False
    turkish = len(digits) == 8 and len(_SPOKEN_LETTERS.get(letters, letters)) == 1
    mentioned = context.mentioned(text, start, "PASSPORT")
    if not (turkish or mentioned):
        return False
    lead = context.Lead(text, start, len(digits))
    announced = mentioned and "PASSPORT" in lead.nearest
    if not (turkish or announced) or lead.vetoed or (written.count(".") == 2 and not letters):
        return False
    after = text.after(end, 48)
    if context.counts_something(after):
        return False
    if not turkish:
        return bool(lead.direct) or written[:3].isupper()
    if mentioned or context.trailing(text, after, "PASSPORT"):
        return True
    if text.before(start, 1) in tuple("0123456789-_/#") or (after[:1].isalpha() and after[1:2].isdigit()):
        return False
    if letters in ("u", "s", "z"):
        return True
    # Few passports have another letter, and many codes do.
    coded = lead.labelled or _DATE(digits) or context.about_things(text.before(start, 32) + " " + after[:24])
    return written.isupper() and written.isalnum() and not coded


ENTITY = Entity(
    name="PASSPORT",
    presidio_name="TR_PASSPORT",
    label="Pasaport no",
    cue=r"pas+aport|passport|pas\.? ?no|pp\b",
    normalise=lambda folded: normal(letters_and_digits(folded)),
    in_run=match,
)
