"""A card's security code: three digits, or American Express's four."""

import re

from recognizers_tr._announced import codes
from recognizers_tr._announced.spot import CARD_HINTS, Label, Spot
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.entities.card_expiry import speaks_of_a_card
from recognizers_tr.finding import Match

LABEL = Label(
    r"(?:card)?(?:cvv|cvc|ccv|cvn|csc|cv(?= 2)|c v [vc]|[cs][ie] ?v[ie] ?[vcs][ie])(?: 2)?(?:si|m|yi|niz|kodu?|no)?"
    r"|amex cid|card ?(?:security|verification) ?(?:code|value)"
)
_SECURITY_CODE = Label(r"guvenlik ?(?:kod|no|numara|sayi|rakam|sifre)[a-z]*|security ?code|cid")
_ON_THE_BACK = Label(
    r"(?:3|uc) haneli (?:kod|numara|sayi|guvenlik)[a-z]*|kart(?:im)?in kodu"
    r"|imza(?: [a-z]+){1,2}ki (?:3|uc) (?:rakam|hane)[a-z]*"
    r"|arka (?:yuz|taraf)[a-z]*ki|arka[a-z]*(?: (?:yuz[a-z]*|taraf[a-z]*"
    r"|yazan|bulunan|yer alan|olan|son|o|[34]|uc|dort|haneli|rakamli))*+"
    r" (?:kod|hane|rakam|numara|sayi|no|uclu)[a-z]*"
)
_BACK = Label(r"arka[a-z]*(?: (?:yuz|taraf)[a-z]*)?")
_named_after = re.compile(
    r"(?: (?:bu|benim|[dt][ae]|olan|ise|yaziyor|kartin))*"
    r" (?:cv[vc]|ccv|guvenlik (?:kod|numara)[a-z]*|arka[a-z]*)[a-z]*\b(?!(?: [a-z]+){0,2} [0-9]{3})"
).match
_AFTER_AN_EXPIRY = re.compile(r"[01]?[0-9] ?[/.-] ?(?:20)?[2-4][0-9][ ,;|/-]{1,3}(?:ve |kodu?:? )?\Z").search
_AFTER_A_CARD = re.compile(r"(?:[0-9][ .-]?){15}[ ,;|/-]{1,3}(?:[01][0-9] ?[2-4][0-9][ ,;|/-]{1,3})?\Z").search
_names_a_status = re.compile(r"(?: [a-z]+)? (?:hata|error|kod(?:u|lu) hata|don)").match


def _is_announced(spot: Spot, code: str) -> bool:
    if LABEL.introduces(spot) or LABEL.is_asked(spot):
        return True
    if len(code) == 4 and not re.search("amex|american|on yuz|onundeki", spot.around()):
        return False
    if any(label.introduces(spot) or label.is_asked(spot) for label in (_SECURITY_CODE, _ON_THE_BACK)):
        return True
    if named := _named_after(spot.rest):
        return " cv" in named[0] or " guven" in named[0] or speaks_of_a_card(spot)
    if LABEL.between(spot, 4) is not None or _SECURITY_CODE.between(spot, 3) is not None:
        return not _names_a_status(spot.rest) and not code.endswith("00")
    before = spot.text.before(spot.start, 48)
    if _AFTER_A_CARD(before):
        return bool(re.fullmatch(r"\W*|\W+[01][0-9]/[0-9].*", spot.after)) and speaks_of_a_card(spot)
    return bool(_BACK.introduces(spot) or _BACK.is_asked(spot) or _AFTER_AN_EXPIRY(before)) and speaks_of_a_card(spot)


def announced(text: Text, token: Token) -> Match | None:
    found = codes.digits(text, token)
    if found is None or (token.word == "2" and text.before(token.start, 3).endswith(("cvv", "cvc", "cv"))):
        return None
    # The card's number or its expiry may follow.
    code, end = (token.word, token.end) if len(token.word) == 3 and len(found[0]) in (7, 19) else found
    if len(code) not in (3, 4):
        return None
    spot = Spot(text, token.start, end)
    if len(found[0]) == 7 and not LABEL.introduces(spot):
        return None
    return Match(token.start, end, "CVV") if _is_announced(spot, code) and not spot.is_a_count() else None


ENTITY = Entity(
    name="CVV",
    presidio_name="CARD_SECURITY_CODE",
    label="CVV",
    secret=True,
    keys=lambda normal: [],
    hints=(
        "cv",
        "c v ",
        "csc",
        " cid",
        "vivi",
        "vi vi",
        "ve ve",
        "veve",
        "guvenlik",
        "security",
        "arka",
        "haneli",
        "imza",
        "in kodu",
        "00/00",
        *CARD_HINTS,
    ),
    heads=lambda header: LABEL.heads(header) or _SECURITY_CODE.heads(header),
    announced=announced,
)
