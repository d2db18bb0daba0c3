"""Payment cards: 13 to 19 digits with a scheme's prefix and a Luhn check digit."""

import re

from stdnum import luhn

from recognizers_tr._numbers import context
from recognizers_tr._numbers.candidate import CERTAIN, LIKELY, LOOSE, NO, Number
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr.entities._entity import Entity

# Visa; Mastercard; Maestro, Discover and UnionPay; Troy; Mir; JCB; American Express; Diners.
_SCHEME = re.compile(
    r"4.{12}|(?:4|5|6|2[2-7]|9792|35)(?<![0-9]{5}).*(?<=.{16})|3[47].{13}|3[068].{12}(?:..)?"
).fullmatch
_SHAPES = ((4, 4, 4, 4), (4, 6, 5), (4, 6, 4), (4, 4, 4, 3), (4, 4, 4, 4, 3), (8, 8))


def valid(digits: str) -> bool:
    return _SCHEME(digits) is not None and bool(luhn.is_valid(digits))


def judge(number: Number) -> int:
    usual = number.shape in _SHAPES
    if not (usual or number.alone or len(number.groups) == 1):
        return NO
    if valid(number.digits):
        if number.announced("CARD"):
            return CERTAIN
        if usual and not number.broken:
            return NO if number.lead.firmly_vetoed or context.counts_something(number.after) else LIKELY
        return LIKELY if (usual or number.stands_out()) and not number.dismissed() else NO
    if len(number.digits) in (15, 16) and number.announced("CARD"):
        return LIKELY
    return LOOSE if number.alone and number.introduced("CARD") else NO


ENTITY = Entity(
    name="CARD",
    presidio_name="CREDIT_CARD",
    label="Kart no",
    cue=r"kkart|kart(?!ont|al|us|el)|kredi ?kart|kk\b|card|visa|master ?card|troy|amex|pan\b|cc\b",
    normalise=lambda folded: letters_and_digits(folded, valid),
    lengths=range(13, 20),
    weigh=judge,
)
