"""Telephone numbers: Turkish mobiles and landlines, and other countries' numbers with their code."""

import re

import phonenumbers

from recognizers_tr._numbers import context
from recognizers_tr._numbers.candidate import CERTAIN, LIKELY, LOOSE, NO, Number
from recognizers_tr._numbers.spelling import letters_and_digits, without_spoken_opening
from recognizers_tr._scan.text import Text
from recognizers_tr.entities._entity import Entity

_NATIONAL = re.compile(r"(?:(?:00|0)?90)?0?([1-9][0-9]{9})").fullmatch
TRUNK = re.compile(r"(?:(?:00|0)?90)?0?")
_OPENING = re.compile(r"(?:\(?\+ ?\(?|\(|\barti |\bo)\Z")
_ENDINGS = ((3, 2, 2), (3, 4), (7,))
_PLAN = phonenumbers.PhoneMetadata.metadata_for_region("TR")
assert _PLAN is not None
assert _PLAN.mobile is not None
assert _PLAN.fixed_line is not None
# Only these two kinds belong to people: 444, 0800 and 0850 numbers are corporate.
_in_plan = re.compile(f"{_PLAN.mobile.national_number_pattern}|{_PLAN.fixed_line.national_number_pattern}").fullmatch


def normal(digits: str) -> str:
    """The number without its trunk or international prefix, and without Türkiye's code."""
    national = _NATIONAL(digits)
    return national[1] if national else digits.removeprefix("00")


def valid(digits: str) -> bool:
    return _in_plan(normal(digits)) is not None


def opening(text: Text, start: int, end: int) -> int:
    """Where the number begins, counting its plus sign, an O typed for zero, and a bracket that closes inside it."""
    found = _OPENING.search(text.low, max(start - 5, 0), start)
    if found is None:
        return start
    lead = found[0] if ")" in text.low[start:end] else found[0].lstrip("(")
    return start - len(lead)


def judge(number: Number) -> int:
    national = _NATIONAL(number.digits)
    plus = number.text.before(number.start, 5).rstrip(" (").endswith(("+", "arti"))
    abroad = (plus or number.digits.startswith("00")) and not number.digits.startswith(("90", "0090"))
    if abroad and (verdict := _judge_foreign(number, plus)):
        return verdict
    if national:
        return _judge_turkish(number, national[1], plus)
    if number.alone and not number.digits.startswith(("444", "08")) and len(number.digits) in (7, 9, 10, 11, 12):
        return LOOSE if number.introduced("PHONE") and not number.dismissed() else NO
    return NO


def _judge_turkish(number: Number, national: str, plus: bool) -> int:
    if national[0] in "189" or national.startswith("444") or (national[0] != "5" and national[3:6] == "444"):
        return NO
    shape = number.shape
    prefixed = len(number.digits) > 10
    usual = any(shape[-len(ending) :] == ending for ending in _ENDINGS) and (prefixed or shape[0] == 3)
    if not (usual or number.alone or len(shape) == 1 or (number.digits.startswith("05") and not number.broken)):
        return NO
    mobile = national[0] == "5"
    if not _in_plan(national):
        plain = prefixed and (plus or (mobile and usual)) and not number.dismissed()
        return LIKELY if plain or (number.announced("PHONE") if mobile else number.introduced("PHONE")) else NO
    if plus or (prefixed and usual and not number.broken) or number.announced("PHONE"):
        return CERTAIN
    if number.broken and not (number.spoken or (prefixed and usual)):
        return NO
    if mobile and prefixed:
        return NO if number.firmly_dismissed() and not context.is_recipient(number.after) else LIKELY
    if number.lead.asked_otherwise:
        return NO
    if mobile or prefixed or usual or number.spoken:
        return NO if number.dismissed() else LIKELY
    return LOOSE if number.offered() and not number.dismissed() else NO


def _judge_foreign(number: Number, plus: bool) -> int:
    if len(number.digits) < 9 or number.broken or not (plus or number.alone):
        return NO
    try:
        parsed = phonenumbers.parse("+" + number.digits.removeprefix("00"))
    except phonenumbers.NumberParseException:
        return NO
    if phonenumbers.is_valid_number(parsed):
        likely = plus or len(number.groups) > 1 or number.announced("PHONE")
        return LIKELY if likely and not number.dismissed() else NO
    possible = plus and number.alone and phonenumbers.is_possible_number(parsed)
    return LIKELY if possible and not number.dismissed() else NO


ENTITY = Entity(
    name="PHONE",
    presidio_name="PHONE_NUMBER",
    label="Telefon",
    cue=r"tel(?:no|f|im|i)?\b|telefon|tlf|cep\b|cebi|cepten|cepno|gsm|mobil|phone|faks|fax|whats ?app|wp\b|irtibat"
    r"|hatti|hat\b|ara(?:yin|yabil|r mi|sin|yiniz)|ulas(?:in|abil)|iletisim|msisdn|call\b",
    normalise=lambda folded: normal(letters_and_digits(without_spoken_opening(folded), valid)),
    opening=opening,
    lengths=range(7, 18),
    weigh=judge,
)
