"""The month in which a card expires. Milk, coupons and contracts expire too."""

import re

from recognizers_tr._announced import dates
from recognizers_tr._announced.spot import CARD_HINTS, Label, Spot, spaced
from recognizers_tr._numbers.spelling import letters_and_digits
from recognizers_tr._scan.text import WORD, Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_FIRST_YEAR, _LAST_YEAR = 15, 45
_MONTH_AND_YEAR = r"(?:ay|aa|mm|month) (?:yil[iu]?|yy|year)"
_HOW = rf"(?: ?(?:tar[a-z]*|trh|date))?(?: {_MONTH_AND_YEAR})?"
LABEL = Label(
    rf"(?:son ?kul[a-z]*|s ?k ?t(?:si|m)?|exp(?:iry|iration|ires)?|(?:valid|good) ?(?:thru|through)){_HOW}"
    r"|(?:aa|mm) yy"
)
_LOOSE_LABEL = Label(
    r"(?:gecerlili[a-z]*(?: sure[a-z]*)?|bitis[a-z]*|sure(?:si)?|vade(?:si)?|valid(?: until)?|ay|(?:ustu|uzeri"
    r"|onu)nde(?:ki)?|tarih(?:ini|i|im)?"
    rf"|ay yil[iu]?|kadar gecerli){_HOW}"
)
_CARD = re.compile(
    r"(?<!hediye)(?<!kimlik)(?<!ulasim)(?<!ogrenci)(?<!uyelik)(?<!ikamet)(?<!indirim)(?<!muze)(?<!sim)(?<!gift)"
    r" (?:kredi|banka|credit)?(?:kart(?!on|us|el|al)|card)|visa|master|troy|amex|\bcv[vc]|\bccv"
    r"|(?: [0-9]{4}){4}| [2-69][0-9]{14,15}\b| 3[0-9]{3} [0-9]{6} "
)
_IBAN = re.compile(r" tr [0-9]{2}(?: ?[0-9]){22}")
_GOODS = re.compile(
    r" (?:urun|ilac|sut\b|gida|paket|kutu|sise|ambalaj|parti|lot\b|barkod|krem|mama|yogurt|peynir|vitamin|surup|kupon"
    r"|stok|sku|product|siparis|kimli|pasaport|ehliyet|puan|hediye|token|licen|lisans|sertifika|aldigim|gelen|bozu)"
)
_OF_SOMETHING = re.compile(r"[a-z]{2}(?:n?[iu]n|d[ae]ki|t[ae]ki)\Z").search
_OF_A_STATEMENT = re.compile(r" (?:ekstre|donem|taksit|son odeme|kesim|kampanya|aidat|islem|harcama|basvur|teslim)")
_ends_then = re.compile(
    r"(?: (?:[dty]?[ae]|tarih[a-z]*|ayinda|sonunda|itibariyle|bu|olan|kart[a-z]*|sure[a-z]*))*"
    r" (?:bit[a-z]|dol[a-z]|sona er|kadar gecerli|son kullan|skt|vadeli|gecerlilik)"
).match
_AFTER_A_NUMBER = re.compile(
    r"(?:[0-9][ .-]?){15}[ ,;|/\n-]{1,3}(?:[A-Za-z ]{3,32}[ ,;|/\n-]|[0-9]{3}[ ,;|/-]{1,3})?\Z"
)
_OPENS_WITH_VALIDITY = re.compile(r" (?:gecerlilik|son kul[a-z]*|skt|vade)(?: [a-z]+){0,3}\Z").match
_IS_USED = re.compile(r"kart[a-z]*(?:la|[dt]an|m?a)\b| tarihinde (?!bit|dol)| geldi| aldim| acil| cekil| odedim").search
_IN_WORDS = re.compile(
    r"([01]?[0-9])\.? ?(?:ay[iu]?,? (?:yil[iu]?:? )?|,? yil[iu]?:? )(?:20)?([2-4][0-9])(?![0-9])"
).match
_IN_A_FIELD = Label(r"(?:exp[a-z]*|skt|son ?kul[a-z]*) ?(?:month|year|ay[iu]?|yil[iu]?)")
_EXPIRES = re.compile(r"gecerli|bitis|sure").search
_BEFORE_A_CVV = re.compile(r"(?: ve)? (?:cv[vc]|ccv|guvenlik kod)").match


def speaks_of_a_card(spot: Spot) -> bool:
    return _CARD.search(_IBAN.sub(" ", spot.around())) is not None


def read(text: Text, token: Token) -> tuple[str, int, int] | None:
    """`MM/YY`, and its span."""
    if len(token.word) < 3 and (worded := _IN_WORDS(text.after(token.start, 20))):
        return f"{worded[1]:0>2}/{worded[2]}", token.start, token.start + worded.end()
    parts = dates.parts(text, token)
    if not parts:
        return None
    digits = [part.digits for part in parts]
    if (
        len(parts) == 3
        and (parts[1].named or " " not in text.low[parts[0].end : parts[2].start])
        and len(digits[2]) != 3
    ):
        digits = digits[1::-1] if len(digits[0]) == 4 else digits[1:]
    elif len(digits[0]) in (4, 6) and digits[0][0] in "01":
        digits, parts = [digits[0][:2], digits[0][2:]], parts[:1]
    else:
        digits, parts = digits[1::-1] if len(digits[0]) == 4 else digits[:2], parts[:2]
    if len(digits) < 2 or len(digits[0]) > 2 or len(year := digits[1].removeprefix("20") or "20") != 2:
        return None
    if not (1 <= int(digits[0]) <= 12 and _FIRST_YEAR <= int(year) <= _LAST_YEAR):
        return None
    return f"{digits[0]:0>2}/{year}", parts[0].start, parts[-1].end


def _is_announced(spot: Spot, written: str) -> bool:
    card = speaks_of_a_card(spot)
    is_short = re.fullmatch(r"[0-9]{1,2} ?[/.-]? ?(?:20)?[0-9]{2}", written) is not None
    is_short = is_short or _IN_WORDS(written) is not None
    is_stamped = is_short and "/" in written and written != "7/24"
    if (before := LABEL.before(spot)) is not None or LABEL.is_asked(spot):
        # A card shows `09/28`, and a package `09.2028` or `09/2028`.
        is_printed = re.search(r"[./]20[0-9]{2}", written) and not (
            spot.question or spot.lead.endswith(("m", "expiry", "thru"))
        )
        of_goods = is_printed or _GOODS.search(spot.around()) or _OF_SOMETHING(before or "")
        return (card and not _GOODS.search((before or "")[-16:])) or (
            len(spaced(written).split()) != 3 and not of_goods
        )
    if not card or written == "7/24":
        # With nothing named before it, it is a card's.
        return is_stamped and _OPENS_WITH_VALIDITY(spot.lead) is not None and not _GOODS.search(spot.around())
    if is_short and (_AFTER_A_NUMBER.search(spot.text.before(spot.start, 64)) or _BEFORE_A_CVV(spot.rest)):
        return not written.isdigit() or spot.lead.endswith(tuple("0123456789"))
    if _OF_A_STATEMENT.search(spot.lead[-32:] + spot.rest[:12] + " " + spot.question):
        return False
    if _LOOSE_LABEL.introduces(spot) or _LOOSE_LABEL.is_asked(spot):
        return is_short or _EXPIRES(spot.lead[-32:] + spot.question) is not None
    if is_stamped and int(written[-2:]) > 24 and not _IS_USED(spot.lead + spot.rest):
        return True
    return not written.isdigit() and bool(_ends_then(spot.rest) or LABEL.between(spot, 6) is not None)


def announced(text: Text, token: Token) -> Match | None:
    found = read(text, token)
    if found is None and len(token.word) in (1, 2, 4) and token.word.isdigit() and ":" in text.before(token.start, 3):
        is_one = _IN_A_FIELD.introduces(spot := Spot(text, token.start, token.end)) and not _GOODS.search(spot.around())
        return Match(token.start, token.end, "CARD_EXPIRY") if is_one else None
    if found is None or re.search(r"[0-9][./-]\Z", text.before(found[1], 2)):
        return None
    _, start, end = found
    spot = Spot(text, start, end)
    is_one = _is_announced(spot, text.low[start:end]) and (
        not spot.is_a_count() or spot.rest.startswith((" li", " lu"))
    )
    return (
        Match(start, end, "CARD_EXPIRY") if is_one and not spot.lead.endswith((" orn", " ornek", " ornegin")) else None
    )


def normal(folded: str) -> str:
    text = Text(folded)
    for word in list(WORD.finditer(folded))[:2]:
        if found := read(text, Token(word.start(), word.end(), word[0], "")):
            return found[0]
    return letters_and_digits(folded)


ENTITY = Entity(
    name="CARD_EXPIRY",
    presidio_name="CARD_EXPIRY_DATE",
    label="Son kullanma tarihi",
    secret=True,
    normalise=normal,
    keys=lambda normal: [],
    hints=(
        "kart",
        "card",
        "son kul",
        "sonkul",
        "skt",
        "s k t",
        "s.k.t",
        "exp",
        "thru",
        "gecerlilik",
        "vade ",
        "valid",
        "aa yy",
        "mm yy",
        "cv",
        "visa",
        *CARD_HINTS,
    ),
    heads=LABEL.heads,
    announced=announced,
)
