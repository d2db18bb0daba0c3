"""IBANs of any country. A Turkish one is `TR` and 24 characters, and is often written without the `TR`."""

import re

from stdnum import numdb
from stdnum.iso7064 import mod_97_10

from recognizers_tr._numbers.candidate import CERTAIN, LIKELY, LOOSE, NO, Number
from recognizers_tr._numbers.spelling import letters_and_digits, without_spoken_opening
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_OPENING = re.compile(r"(?:t ?r|\bte ?re)[ .:*_-]{0,3}\Z")
_JOINS = re.compile(r"[ \n.*_/-]{0,4}").fullmatch
_COUNTRY_LENGTHS = {
    country.lower(): 4 + sum(map(int, re.findall(r"[0-9]+", properties["bban"])))
    for _, country, _, properties, _ in numdb.get("iban").prefixes
}


def normal(key: str) -> str:
    return re.sub(r"^(?:tr|tere)(?=[0-9])", "", key)


def valid(digits: str) -> bool:
    return len(digits) == 24 and _checks("tr" + digits)


def _checks(iban: str) -> bool:
    return iban.isascii() and bool(mod_97_10.is_valid((iban[4:] + iban[:4]).upper()))


def opening(text: Text, start: int, end: int) -> int:
    """Where the IBAN begins, counting a `TR` before its digits."""
    found = _OPENING.search(text.before(start, 9))
    return start - len(found[0]) if found else start


def judge(number: Number) -> int:
    prefixed = opening(number.text, number.start, number.end) < number.start
    if len(number.digits) != 24:
        return LOOSE if number.alone and ((prefixed and len(number.digits) > 21) or number.introduced("IBAN")) else NO
    if prefixed:
        return CERTAIN
    # The digit after the bank code is reserved, and always zero.
    if number.digits[7] == "0" and (number.alone or number.shape[:3] == (2, 4, 4)) and valid(number.digits):
        return NO if number.lead.vetoed else CERTAIN
    return LIKELY if number.alone and number.announced("IBAN") else NO


def lettered(text: Text, token: Token) -> Match | None:
    """An IBAN whose check digits begin `token`, read with any letters in its account part."""
    before = text.before(token.start, 3)
    country = before.rstrip(" -")[-2:]
    length = _COUNTRY_LENGTHS.get(country)
    if length is None or len(token.word) < 2:
        return None
    start = token.start - len(before) + before.rindex(country)
    if before[-1] in " -" and text.before(start, 1).isalpha():
        return None
    iban, last = country + token.word, token
    while len(iban) < length:
        following = text.next(last.end)
        if following is None or not _JOINS(following.gap):
            return None
        # Prose after a number would keep the stream waiting; an account's letters come in blocks.
        if following.gap and len(following.word) > 4 and following.word.isalpha():
            return None
        iban, last = iban + following.word, following
    if len(iban) > length and last.word.isdigit():
        return None
    end = last.end - (len(iban) - length)
    if country == "tr" and iban[2:length].isdigit():
        return Match(start, end, "IBAN")
    # One string of words in a hundred passes the checksum.
    if sum(map(str.isdigit, iban)) < 0.6 * length:
        return None
    shouted = text.cased[start:end].isupper() and sum(map(str.isdigit, iban)) >= length - 8
    announced = shouted and (country == "tr" or "iban" in text.before(start, 32))
    return Match(start, end, "IBAN") if announced or _checks(iban[:length]) else None


ENTITY = Entity(
    name="IBAN",
    presidio_name="IBAN_CODE",
    label="IBAN",
    cue=r"iban|ayban|i ban\b",
    normalise=lambda folded: normal(letters_and_digits(without_spoken_opening(folded), valid)),
    opening=opening,
    from_digits=lettered,
    lengths=range(16, 27),
    weigh=judge,
)
