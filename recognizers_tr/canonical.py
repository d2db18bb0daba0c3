"""One form for all the spellings of a value."""

import re

from recognizers_tr._numbers import words as numerals
from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.text import WORD, Text
from recognizers_tr.entities import address, card, email, iban, passport, phone, plate, tckn, vkn

_VALID = {"TCKN": tckn.valid, "VKN": vkn.valid, "IBAN": iban.valid, "PHONE": phone.valid, "CARD": card.valid}
_NORMAL = {"IBAN": iban.normal, "PHONE": phone.normal, "PLATE": plate.normal, "PASSPORT": passport.normal}
_SPOKEN_OPENING = re.compile(r"\A\s*(?:arti|o|te ?re|t ?r)(?![a-z])")


def canonical(entity: str, value: str) -> str:
    """The normalised value: equal for all spellings of one value. An unknown entity loses case and separators."""
    return normalise(entity, fold(value)) or value


def normalise(entity: str, folded: str) -> str:
    if entity == "PERSON":
        return "".join(WORD.findall(folded))
    if entity == "EMAIL":
        return email.normal(folded)
    if entity == "ADDRESS":
        return address.normal(parts(folded))
    key = folded.replace(" ", "")
    if not key.isdigit():
        key = _number(entity, folded)
    return _NORMAL[entity](key) if entity in _NORMAL else key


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


def _number(entity: str, folded: str) -> str:
    if entity in ("IBAN", "PHONE"):
        folded = _SPOKEN_OPENING.sub("", folded).replace("(0)", "")
    key = "".join(parts(folded))
    if entity in _VALID and re.search("[a-z]", folded):
        return _valid_reading(entity, Text(folded)) or key
    return key


def _valid_reading(entity: str, text: Text) -> str | None:
    """Number words can be read in several ways; the checksum or number plan picks one."""
    first = text.next(0)
    groups = numerals.run(text, first) if first else []
    if first is None or not groups or WORD.search(text.low, groups[-1].end):
        return None
    readings = [
        "".join(g.digits for g in reading) for reading in (groups, *numerals.other_readings(text, first, groups))
    ]
    return next(filter(_VALID[entity], readings), readings[0])
