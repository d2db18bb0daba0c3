"""Licence plates: a province code, then 1 letter and 4-5 digits, 2 and 3-4, or 3 and 2-3."""

import re

from recognizers_tr import cues, numerals
from recognizers_tr.finding import Match
from recognizers_tr.lexicon import words
from recognizers_tr.numerals import Group
from recognizers_tr.text import Text, Token

_DIGITS = {1: (4, 5), 2: (3, 4), 3: (2, 3)}
# What stands between two numbers in ordinary text: units, months, short words.
_BETWEEN_NUMBERS = words(
    "ay gün yıl yaş sn dk sa tl try usd eur gbp gb mb tb kb kg gr mg km cm mm ml lt kw kva hp bg cc hz mhz ghz mah mp "
    "sms mbs ton adt ad kat no nr sok sk cad cd mh apt oca şub mar nis may haz tem ağu eyl eki kas ara jan feb apr "
    "jun jul aug sep oct nov dec ve ile ila da de ta te den dan ten tan ya ki mi mu bu şu o her en çok az ise ama tam "
    "bin yüz on bir iki üç beş kez kdv ötv pro max air ssd ram hdd rtx gtx iso tse not ek art eks x vs and or to of in "
    "at is by for the per top kod sıra tip cep tel net fps rpm psi bar dpi lik luk li lu inç m l g v w sf s kişi oda "
    "eşi aya ayı son ilk yol hat puan gol kez yer biz var yok tek boy md am pm utc gmt"
)
_LETTER_NAMES = {name: name[0] for name in "be ce de fe ge he je ke ka le me ne pe re se te ve ye ze".split()}
_VEHICLE = re.compile(r"\b(?:ara[cb]|otomobil|oto|motosiklet|kamyon|tir\b|hgs|ogs|trafik|kasko|park|muayene|ceza|cekici)")
_GAPS = ("", " ", "-", ".", "_", "  ", " - ", "/")


def normal(key: str) -> str:
    """Spoken letters, as in `a be ce`, become letters."""
    parts = re.fullmatch(r"([0-9]{2})([a-z]{4,6})([0-9]+)", key)
    if parts is None:
        return key
    letters = re.sub("|".join(_LETTER_NAMES), lambda name: name[0][0], parts[2])
    return parts[1] + letters + parts[3]


def _letters(text: Text, position: int) -> tuple[str, Token] | None:
    """The series, and the token after it."""
    letters = ""
    while (token := text.next(position)) and token.gap.replace("*", "") in _GAPS:
        if token.word.isdigit() or (letters and token.word[:6] in numerals.OPENINGS):
            return (letters, token) if letters else None
        spelled = _LETTER_NAMES.get(token.word, token.word) if token.gap == " " else token.word
        if len(letters + spelled) > 3 or (letters and len(spelled) > 1):
            return None
        # Alone, a letter's name is more likely two letters.
        alone = not letters and (following := text.next(token.end)) is not None and following.word.isdigit()
        letters += token.word if alone else spelled
        position = token.end
    return None


def match(text: Text, groups: list[Group]) -> Match | None:
    """A plate whose province code ends the run."""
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
    if not 2 <= len(digits) <= 5:
        return None
    return Match(code[0].start, end, "PLATE") if _accepts(text, code[0].start, end, letters, digits) else None


def _accepts(text: Text, start: int, end: int, letters: str, digits: str) -> bool:
    after = text.after(end, 40)
    lead = cues.Lead(text, start, 0)
    if cues.counts_something(after):
        return False
    if ("PLATE" in lead.entities and lead.direct) or after.lstrip(" *`\"").startswith("plaka"):
        return True
    if lead.vetoed or len(digits) not in _DIGITS[len(letters)] or set(letters) & set("qwx"):
        return False
    before = text.before(start, 60)
    if re.search(r"(?:[0-9][.,:/-]|[a-z][-_]?|#)\Z", before) or re.match(r"[a-z]{1,3}[0-9]|[-.:/][0-9]", after):
        return "PLATE" in lead.entities or cues.mentioned(text, start, "PLATE")
    written = text.cased[start:end]
    if letters not in _BETWEEN_NUMBERS or written.isalnum():
        return not written.islower() or len(letters) > 1 or bool(_VEHICLE.search(before + after))
    return written.isupper() and (cues.mentioned(text, start, "PLATE") or bool(_VEHICLE.search(after[:16])))
