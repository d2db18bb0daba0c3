"""Licence plates: a province code, then 1 letter and 4-5 digits, 2 and 3-4, or 3 and 2-3."""

import re

from recognizers_tr._numbers import context
from recognizers_tr._numbers import words as numerals
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr._numbers.words import Group
from recognizers_tr._scan.lexicon import PROVINCES, words
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_DIGITS = {1: (4, 5), 2: (3, 4), 3: (2, 3)}
# What stands between two numbers in ordinary text: units and months in any case, and short words.
_UNITS = words(
    "ay gün yıl yaş dk tl try usd eur gbp gb mb tb kb kg gr mg km cm mm ml lt kw kva hp cc hz mhz ghz mah mp sms ton "
    "adt kat no sok sk cad cd mh apt oca şub mar nis may haz tem ağu eyl eki kas ara jan feb apr jun jul aug sep oct "
    "nov dec kdv ötv pro max air ssd ram hdd rtx gtx iso tse fps rpm psi dpi inç utc gmt "
    "eu uhd fhd vdc vac led lcd usb ddr cpu gpu chf btc mpa kpa"
)
_WORDS = words(
    "sn sa ad nr ve ile ila da de ta te den dan ten tan ya ki mi mu bu şu o her en çok az ise ama tam bin yüz on bir "
    "iki üç beş kez not ek art vs and or to of in at is by for the per top kod tip cep tel net bar lik luk li lu m l "
    "g v s oda eşi aya ayı son ilk yol hat gol yer biz var yok tek boy md am pm"
)
_LETTER_NAMES = {name: name[0] for name in "be ce de fe ge he je ke ka le me ne pe re se te ve ye ze".split()}
# On the telephone, letters are spelled with towns.
_LETTER_NAMES |= {
    town: town[0] for town in sorted(PROVINCES | words("ceyhan fatsa lüleburgaz polatlı")) if len(town) > 3
}
_VEHICLE = re.compile(
    r"\b(?:ara[cb]|sigorta|otomobil|oto|motosiklet|kamyon|tir\b|hgs|ogs|trafik|kasko|park|muayene|ceza|cekici)"
)
# A television's model begins with its size in inches, as in `55 UR 8100`.
_MAKER = re.compile(
    r"\b(?:lg|vestel|grundig|samsung|philips|arcelik|beko|sony|tcl|toshiba|regal|seg|altus|axen|sunny|onvo|xiaomi"
    r"|hisense|panasonic|telefunken|dijitsu|asus|dell|lenovo|msi|aoc|bosch|siemens|tv|televizyon|monitor"
    r"|model)[a-z]{0,3}:? \Z"
).search
_APPLIANCE = re.compile(
    r"(?:'[a-z]+)? (?:model(?! ara)|televizyon|tv\b|monitor|smart|[oq]?led\b|inc\b|ekran|kumanda)"
).match
_PART_OF_A_CODE = re.compile(r"(?:[0-9][.:/-]|[a-z][-_]?|#)\Z")
_CODE_GOES_ON = re.compile(r"[a-z]{1,3}[0-9]|[-.:/][0-9]")
# A letter typed for the digit that it looks like.
_SLIP = re.compile(r"[ilo][0-9]{1,3}")
_GAPS = ("", " ", "-", ".", "_", "  ", " - ", "/")


def normal(key: str) -> str:
    """Spoken letters, as in `a be ce`, become letters."""
    parts = re.fullmatch(r"([0-9]{2})([a-z]{4,42})([0-9]+)", key)
    if parts is None:
        return key
    letters = re.sub("|".join(sorted(_LETTER_NAMES, key=len, reverse=True)), lambda name: name[0][0], parts[2])
    return parts[1] + letters + parts[3]


def _letters(text: Text, position: int) -> tuple[str, Token] | None:
    """The series, and the token after it."""
    letters, by_letter = "", True
    while (token := text.next(position)) and token.gap.replace("*", "") in _GAPS:
        if token.word.isdigit() or (letters and token.gap and token.word[:6] in numerals.OPENINGS):
            return (letters, token) if letters else None
        spelled = _LETTER_NAMES.get(token.word, token.word) if token.gap == " " else token.word
        if len(letters + spelled) > 3 or (letters and (len(spelled) > 1 or not by_letter)):
            return None
        by_letter = len(spelled) == 1
        # Alone, a letter's name is more likely two letters.
        alone = not letters and (following := text.next(token.end)) is not None and following.word.isdigit()
        if alone and len(token.word) > 3:
            return None
        letters += token.word if alone else spelled
        position = token.end
    return None


def match(text: Text, groups: list[Group], taken: list[Match]) -> Match | None:
    """A plate whose province code ends the run."""
    if taken:
        groups = [group for group in groups[-2:] if group.start >= taken[-1].end]
    if not groups or len(groups[-1].digits) > 2:
        return None
    code = groups[-2:] if len(groups) > 1 and groups[-2].digits == "0" else groups[-1:]
    province = "".join([group.digits for group in code])
    if len(province) != 2 or not "01" <= province <= "81":
        return None
    series = _letters(text, code[-1].end)
    if series is None:
        return None
    letters, token = series
    digits, end = "", 0
    for group in numerals.run(text, token):
        if digits and (len(digits + group.digits) > _DIGITS[len(letters)][1] or group.gap != " "):
            break
        digits, end = digits + group.digits, group.end
        if len(digits) >= _DIGITS[len(letters)][0] and not group.spoken:
            break
    if slip := _SLIP.match(text.after(end, 4) if text.low[end : end + 1] in ("i", "l", "o") else ""):
        digits, end = digits + slip[0], end + slip.end()
    if not 2 <= len(digits) <= 5:
        return None
    return Match(code[0].start, end, "PLATE") if _accepts(text, code[0].start, end, letters, digits) else None


def _accepts(text: Text, start: int, end: int, letters: str, digits: str) -> bool:
    after = text.after(end, 40)
    lead = context.Lead(text, start, 0)
    if context.counts_something(after) or (letters in ("mm", "cm") and " " in text.low[start:end]):
        return False
    if "PLATE" in lead.direct or context.named_next(text, after, "PLATE") or after.startswith(" plakal"):
        return True
    if lead.firmly_vetoed or len(digits) not in _DIGITS[len(letters)] or set(letters) & set("qwx"):
        return False
    before, written = text.before(start, 60), text.cased[start:end]
    if (_MAKER(before) or _APPLIANCE(after)) and not _VEHICLE.search(before + " " + after):
        return False
    scattered = written[-1].isdigit() and not (digits.isdigit() and written.endswith(digits))
    if scattered or _PART_OF_A_CODE.search(before[-2:]) or _CODE_GOES_ON.match(after):
        return context.mentioned(text, start, "PLATE")
    if written.isupper() and letters not in _UNITS and letters not in _WORDS:
        return True
    vehicle = bool(_VEHICLE.search(before + " " + after)) or context.mentioned(text, start, "PLATE")
    if letters in _UNITS:
        return (
            written.isupper()
            and (written.isalnum() or bool(_VEHICLE.search(before[-12:] + " " + after[:12])))
            and letters not in ("tl", "km")
        )
    if written.isupper():
        return vehicle or not text.cased[max(start - 60, 0) : end + len(after)].isupper()
    if letters in _WORDS and not written.isalnum():
        return bool(_VEHICLE.search(before[-10:]))
    return len(letters) > 1 or vehicle or context.offered(text, start, after)


ENTITY = Entity(
    name="PLATE",
    presidio_name="TR_LICENSE_PLATE",
    label="Plaka",
    cue=r"plaka|plate",
    normalise=lambda folded: normal(letters_and_digits(folded)),
    in_run=match,
)
