"""Vergi kimlik numarası: 10 digits. One number in ten passes its checksum by chance, so it needs context."""

import re

from stdnum.tr import vkn

from recognizers_tr._numbers import context
from recognizers_tr._numbers.candidate import CERTAIN, LIKELY, LOOSE, NO, Number
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr.entities._entity import Entity

_SHAPES = ((3, 3, 4), (3, 3, 2, 2), (5, 5), (2, 2, 2, 2, 2))
_BUSINESS = re.compile(
    r"sirket|firma|ltd| sti\b| a\.s\b|unvan|isletme|kurumsal|sahis|faturay[ai]|e-?fatura|esnaf"
    r"|\bgib\b|e-?arsiv|tedarikci|cari\b|muhasebe"
)


def valid(digits: str) -> bool:
    return len(digits) == 10 and vkn.calc_check_digit(digits[:9]) == digits[9]


def judge(number: Number) -> int:
    if len(number.digits) != 10:
        return LOOSE if number.alone and number.introduced("VKN") else NO
    if not (number.alone or number.stands_out(*_SHAPES)):
        return NO
    if number.announced("VKN"):
        return CERTAIN if valid(number.digits) or number.introduced("VKN") else LIKELY
    if not valid(number.digits) or number.broken or number.dismissed() or number.lead.asked_otherwise:
        return NO
    # A timestamp, too, is often given by itself.
    if number.offered() and not "15" <= number.digits[:2] <= "19":
        return LIKELY
    return LOOSE if _plausible(number) else NO


def _plausible(number: Number) -> bool:
    """It is dictated, a tax number was asked for or heads the column, or the talk is of a business."""
    if number.spoken or _BUSINESS.search(number.text.before(number.start, 60) + " " + number.after):
        return True
    return context.mentioned(number.text, number.start, "VKN")


ENTITY = Entity(
    name="VKN",
    presidio_name="TR_TAX_ID",
    label="Vergi no",
    cue=r"vkn|ve ?k[ae] ?ne\b|vergi(?!ler|siz| dahil| borc| tutar)|v\.? ?d\b|v\.? ?no?\b|v\.k\.n|mukellef|tax|vat\b",
    normalise=lambda folded: letters_and_digits(folded, valid),
    lengths=range(9, 12),
    weigh=judge,
)
