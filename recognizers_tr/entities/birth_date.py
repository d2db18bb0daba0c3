"""Dates of birth. A date is one only where the words around it, a header or the bot's question say so."""

import re
from typing import NamedTuple

from recognizers_tr._announced import dates
from recognizers_tr._announced.dates import Part
from recognizers_tr._announced.spot import Label, Spot
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr._numbers.words import MONTHS
from recognizers_tr._scan.text import WORD, Text, Token
from recognizers_tr._special.subject import KIN
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

# Fixed, so that a text is masked alike in any year. Where the words leave doubt, a later year is an appointment's.
_ADULT, _CHILD, _LAST_YEAR = 2012, 2024, 2035
LABEL = Label(
    r"dogu?m ?(?:(?:yeri|yili) (?:ve )?)?(?:tar[a-z]*|trh[a-z]*|t)(?: (?:ve )?yeri[a-z]*)?"
    r"|d(?:og)? ?(?:tar(?:ih[a-z]*)?|trh)"
    r"|(?:dogum ?|yas )gunu(?:m|nuz)[a-z]{0,2}|dob|bday"
    r"|yas dogrulama[a-z]*(?: icin)?|date ?of ?birth|birth ?(?:date|day)|i was born(?: on)?"
    r"|dogdug[a-z]+ (?:tarih|gun)"
)
_LOOSE_LABEL = Label(r"d ?t|dogum ?gunu|dogum yili[a-z]*|dogum(?:u|um|unuz)?|dogumlu(?:yum)?|dogdum|(?<![a-z] )born")
_QUESTION = Label(r"dogdunuz|ne zaman dog(?:du|mus)|dogumlusunuz|dogum yil[a-z]*|dogum gun[a-z]*")
_NOT_YET = re.compile(r" (?:kadin|tahmini|beklenen|muhtemel|planlanan|olasi)\Z").search
_ANOTHER_DATE = re.compile(
    r" (?:tarih|basla|bitis|son |vade|gecerli|giris|cikis|gidis|donus|muayene|pasta|icin)"
).search
_is_example = re.compile(r" (?:or|orn|ornek|ornegin)\Z").search
_WHEN_AND_WHERE = r"(?: (?:[dt][ae]|tarih[a-z]*|gunu|yilinda|[a-z]+ ?[dt][ae])){0,2}"
_says_born = re.compile(
    rf"{_WHEN_AND_WHERE}(?: [a-z]+)? (?:dogumlu(?!lar)|dogdum|dogmusum|dunyaya gel(?:dim|misim))"
    r"|(?: bu| benim| [dt][ae]| olan)*"
    r" (?:dogum ?(?:tarih(?:im|i|li)?|gunum)\b(?!(?: [a-z]+)? [0-9])|d ?t\Z)"
).match
_says_somebody_born = re.compile(rf"{_WHEN_AND_WHERE} (?:dog(?:du|mus|an)|dunyaya gel)").match
_ARISES = re.compile(r" (?:borc|hak\b|hakk|alacak|alacag|zarar|yukumlul|sorun|ihtiyac|fikir|fikr|marka|sirket)").search
_OF_AGE = re.compile(r" (?:dog(?:um(?!lular)|dum)|yasindayim|l[iu]y[iu]m|(?:kimli[kg]|nufus)[a-z]*[dt][ae]\b)").search
# `datetime.date(1984, 3, 12)`
_AS_ARGUMENTS = re.compile(r"([0-9]{4}), ([0-9]{1,2}), ([0-9]{1,2})(?![0-9])").match
_AFTER_A_TCKN = re.compile(r" [1-9][0-9]{10}(?: [a-z]+){0,3}\Z").search


class Date(NamedTuple):
    day: int
    month: int
    year: int | None
    start: int
    end: int
    plain: bool
    """It could be nothing but a date."""


def _date(day: str, month: str, year: str | None, parts: list[Part]) -> Date | None:
    if len(day) > 2 or len(month) > 2 or (year is not None and len(year) not in (2, 4)):
        return None
    if int(month) > 12 >= int(day):
        day, month = month, day
    number = None if year is None else int(year) + (0 if len(year) == 4 else 1900 if int(year) > 30 else 2000)
    if not (1 <= int(day) <= 31 and 1 <= int(month) <= 12 and 1900 <= (number or 1900) <= _LAST_YEAR):
        return None
    return Date(int(day), int(month), number, parts[0].start, parts[-1].end, len(parts) == 3)


def read(text: Text, token: Token) -> Date | None:
    if len(token.word) > 8 and token.word.isdigit():
        return None
    if (
        len(token.word) == 4
        and text.low.startswith(",", token.end)
        and (call := _AS_ARGUMENTS(text.after(token.start, 13)))
    ):
        whole = Part("", token.start, token.start + call.end())
        return _date(call[3], call[2], call[1], [whole] * 3)
    parts = dates.parts(text, token)
    if len(parts) == 3:
        one, two, three = (part.digits for part in parts)
        order = (two, one, three) if parts[0].named else (three, two, one) if len(one) == 4 else (one, two, three)
        if date := _date(*((two, three, one) if parts[2].named else order), parts):
            return date
    if len(parts) > 1 and parts[1].named:
        return _date(parts[0].digits, parts[1].digits, None, parts[:2])
    if parts and len(digits := parts[0].digits) in (6, 8):
        year_first = _date(digits[6:], digits[4:6], digits[:4], parts[:1]) if len(digits) == 8 else None
        day_first = _date(digits[:2], digits[2:4], digits[4:], parts[:1])
        return day_first or year_first
    return None


def _is_announced(spot: Spot, date: Date) -> bool:
    year = date.year or _LAST_YEAR
    if (before := LABEL.before(spot)) is not None:
        return not _NOT_YET(before)
    if LABEL.is_asked(spot) or _QUESTION.is_asked(spot):
        return year <= _CHILD or not _ANOTHER_DATE(spot.lead)
    if _says_born(spot.rest):
        return True
    if _says_somebody_born(spot.rest):
        # An encyclopaedia writes the month's name, and speaks of nobody's daughter.
        written = spot.text.low[date.start : date.end]
        in_figures = date.plain and not re.search("[a-z]", written) and not _ARISES(spot.lead[-40:])
        return KIN.search(spot.lead + spot.rest) is not None or in_figures
    if (before := _LOOSE_LABEL.before(spot)) is not None:
        return not _NOT_YET(before) and (year <= _CHILD or (date.plain and KIN.search(before) is not None))
    if (between := LABEL.between(spot, 12)) is not None and date.plain:
        return year <= _ADULT or (year <= _CHILD and not _ANOTHER_DATE(between))
    if (
        date.plain
        and year <= _ADULT
        and (_OF_AGE(spot.lead + spot.rest + spot.question) and not _ANOTHER_DATE(spot.lead[-24:]))
    ):
        return True
    return date.plain and year <= _ADULT and _AFTER_A_TCKN(spot.lead) is not None and not _ANOTHER_DATE(spot.lead[-30:])


def announced(text: Text, token: Token) -> Match | None:
    date = None if token.word == "on" and text.word_before(token.start) == "born" else read(text, token)
    if date is None or dates.goes_on(text, date.end):
        return None
    spot = Spot(text, date.start, date.end)
    return (
        Match(date.start, date.end, "BIRTH_DATE") if not _is_example(spot.lead) and _is_announced(spot, date) else None
    )


def normal(folded: str) -> str:
    """ISO 8601: `1987-03-14`, or `--03-14` without a year."""
    text = Text(folded)
    for word in list(WORD.finditer(folded))[:2]:
        if date := read(text, Token(word.start(), word.end(), word[0], "")):
            return f"{date.year or '-'}-{date.month:02}-{date.day:02}"
    return letters_and_digits(folded)


def keys(normal: str) -> list[str]:
    """A day without its year would turn up by chance."""
    if not re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", normal):
        return []
    year, month, day = normal.split("-")
    days, months = {day, day.lstrip("0")}, {month, month.lstrip("0"), MONTHS[(int(month) - 1) % 12]}
    return [year + month + day, day + month + year[2:], *sorted(d + m + year for d in days for m in months)]


ENTITY = Entity(
    name="BIRTH_DATE",
    presidio_name="DATE_OF_BIRTH",
    label="Doğum tarihi",
    normalise=normal,
    keys=keys,
    hints=(
        "dogum",
        "dogd",
        "liyim",
        "luyum",
        "yasinda",
        "kimli",
        "nufus",
        "dogm",
        "dogan ",
        "dog t",
        "dog  t",
        "dogt",
        " d t",
        " d  t",
        " dt ",
        " dtar",
        "dob ",
        "bday",
        "yas dog",
        "birth",
        "born",
        "dunyaya",
        "yas gun",
        "0" * 11,
    ),
    heads=lambda header: LABEL.heads(header) or header in ("dogum", "dt", "d t"),
    announced=announced,
)
