"""T.C. kimlik numarası: 11 digits with two check digits. A foreign resident's starts with 99."""

from stdnum.tr import tckimlik

from recognizers_tr._numbers import context
from recognizers_tr._numbers.candidate import CERTAIN, LIKELY, LOOSE, NO, Number
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr.entities._entity import Entity

_SHAPES = ((3, 3, 3, 2), (3, 3, 2, 3), (2, 3, 3, 3), (3, 2, 2, 2, 2), (4, 4, 3), (9, 2), (3, 4, 4), (3, 3, 5))


def valid(digits: str) -> bool:
    return len(digits) == 11 and digits[0] != "0" and tckimlik.calc_check_digits(digits[:9]) == digits[9:]


def _formatted_by_a_spreadsheet(number: Number) -> bool:
    """`10.000.000.146`, in a column whose header says what it is."""
    if number.shape != (2, 3, 3, 3) or number.lead.vetoed or context.is_amount(number.after):
        return False
    return context.mentioned(number.text, number.start, "TCKN")


def judge(number: Number) -> int:
    if len(number.digits) != 11:
        return LOOSE if number.alone and number.introduced("TCKN") else NO
    if valid(number.digits):
        plain = number.introduced("TCKN") or (number.stands_out(*_SHAPES) and not number.dismissed())
        return CERTAIN if plain or number.announced("TCKN") or _formatted_by_a_spreadsheet(number) else NO
    if number.digits[0] == "0":
        return LOOSE if number.alone and number.introduced("TCKN") else NO
    return LIKELY if (number.alone or number.stands_out(*_SHAPES)) and number.announced("TCKN") else NO


ENTITY = Entity(
    name="TCKN",
    presidio_name="TR_NATIONAL_ID",
    label="TC kimlik no",
    cue=r"t\.? ?c(?:kn|no|k|m|si|n|niz|miz|yi|ye|kimlik[a-z]*)?\b|te ?ce\b|kimli[kg]|vatandaslik|ykn|nufus cuzdan"
    r"|national ?id|citizen(?:ship)? ?(?:id|n)|identity ?n",
    normalise=lambda folded: letters_and_digits(folded, valid),
    lengths=range(10, 13),
    weigh=judge,
)
