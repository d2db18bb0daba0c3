"""One-time codes. Error, coupon, postal and product codes are named by another word."""

import re

from recognizers_tr._announced import codes
from recognizers_tr._announced.spot import Label, Spot, names_another, spaced
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_CODE = r"(?:kod(?!la)|code|sifre|parola|pin)[a-z]*"
_SENT = (
    r"gelen|dusen|(?:gonder|yolla|ilet|at)(?:ilen|nan|[dt]ig[a-z]+)"
    r"|(?:mesaj|sms|mail|posta|telefon|bildirim)[a-z]* ?[dt][ae]ki|(?:mesaj|sms)[a-z]*(?: [dt][ae])? yazan"
)
LABEL = Label(
    r"(?:dogrulama|dogrulma|onay(?:lama)?|aktivasyon|etkinlestirme|teyit|whats ?app|sms|mesaj|sifirlama|kurtarma"
    r"|3 ?d(?: ?s"
    r"| secure)?"
    r"|tek ?(?:kullanimlik|seferlik)|authenticator|2 fa|mfa|verification|verify|confirmation|auth|one ?time"
    rf"|{_SENT})(?: (?:[4-8]|dort|alti) (?:haneli|rakamli))? ?{_CODE}"
    r"|(?:giris|guvenlik|erisim|login|security|(?:[4-8]|dort|alti) haneli) ?(?:kod|code)[a-z]*"
    rf"|t?otp(?:m|si|yi)?(?: ?{_CODE})?|2 fa|(?:sms|mobil) onay[iu]?|(?:mfa|otp|2 fa) token"
    rf"|(?:{_SENT}) (?:[4-8]|dort|alti) (?:hane|rakam)[a-z]*"
)
_ANY_CODE = Label(r"kod(?!la)[a-z]*|(?:your|the|my|a|this|(?<![a-z] ))\s?code(?: (?:you|i|we) (?:sent|got|received))?")
_KINDS = re.compile(
    r" (?:posta|sube|alan|ulke|meslek|okul|bayi|magaza|banka|swift|renk|ders|kurum|davet|cek|kaynak|kisa|qr|kare"
    r"|faaliyet"
    r"|nace|vergi|adres|uavt|error|status|promo|etkinlik|ilan|musteri|abone|tarife|puk|pin|fon|takip)[a-z]*\Z"
)
_MESSAGE = re.compile(
    r" (?:sms|mesaj|telefon(?:um)?a|cebime|mail(?:im)?e|bildirim|authent|secure|dogrula|onayla|paylasma)"
)
_SMS = Label(
    r"(?:sms|mesaj)[a-z]*(?: [dt][ae](?:ki)?)?(?: sayi| rakam[a-z]*| geldi)?"
    r"|gelen|dogrulama(?: icin)?|authenticator|3 d(?: secure)?|(?:6|alti) haneli (?:sayi|rakam)[a-z]*"
)
_NAMED_CODE = re.compile(r"(?= ([a-z]+) (kod[a-z]*|code|no|numara[a-z]*)\b)")
_OF_SIGNING_IN = re.compile(
    r" (?:dogrulama|onay|aktivasyon|islem|oturum|transfer|telefon|cep|giris|hatali|hata (?=[vad]))[a-z]*"
)
_ENDS_A_CLAUSE = re.compile(
    r"(?:[dt][iu]m?|yor(?:um)?|ama|ve|bu|su|[ae]n|ki|n[iu]z|[dt][ae]|lutfen|simdi|y[iu]p|[ae]r[ae]k|bana)\Z"
).search
_ENTERED = re.compile(
    r" (?:gel(?:di|mis)|gir(?:d|iy|il|in|is)|yaz(?:d|iy)|kabul|gecersiz|suresi|paylasma|dustu|olmadi|received|got|sent"
    r"|dedim|soyledim|verdim|okudum|aldim|onayla)"
)
_named_after = re.compile(
    r"(?: (?:bu|benim|[dt][ae]|diye|olarak|olan|bir|geldi|is|your|sizin))*"
    rf" (?:(?:(?:{_SENT}|dogrulama|onay|aktivasyon|sms|giris|guvenlik|verification|tek kullanimlik) ){{1,2}}{_CODE}"
    r"|otp)"
    r"\b(?! [0-9]{3})"
).match
_code_after = re.compile(
    r"(?: (?:bu|diye|bir|geldi|(?:gir|yaz)(?:iyorum|dim)|ama))*"
    r" (?:kod(?:u|um|unu|uyla)?\b(?! [0-9])|sifre (?:geldi|dustu)|is (?:the|my) code)"
).match
_was_sent = re.compile(r"(?:kod|sms|mesaj|sifre)[a-z]* (?:[a-z]+ ){0,2}(?:gonder|yolla|ilet)(?:il|n)?[dt]i").search
_is_a_sender = re.compile(r"'? ?(?:y?[ae]|[dt][ae]n)\b| numarasin| nolu").match


def _is_announced(spot: Spot, code: str) -> bool:
    if (before := LABEL.before(spot)) is not None:
        return not re.search(r" (?:siparis|rezervasyon|booking|order|bilet|randevu|kampanya|lisans|urun)\Z", before)
    if LABEL.is_asked(spot, 12 if len(code) == 6 else 6) or _named_after(spot.rest):
        return True
    if spot.lead == " code" and '"' in spot.text.before(spot.start, 4):  # In JSON, it is a status.
        return False
    around = spaced(spot.around())
    by_message = _MESSAGE.search(around) is not None
    if any(_is_another_kind(found[1], found[2], by_message) for found in _NAMED_CODE.finditer(around)):
        return False
    if _was_sent(spot.question) and not spot.rest and spot.lead.count(" ") < 3 and not _is_round_or_a_year(code):
        return True
    if _ANY_CODE.is_asked(spot) or (_SMS.is_asked(spot) and not spot.rest and len(code) < 7):
        return True
    if _names_a_thing(" ".join(["", *spot.lead.split()[-2:]])):
        return False
    usual, entered = _is_usual(code), _ENTERED.search(around) is not None
    if (before := _ANY_CODE.before(spot)) is not None:
        if not code.isdigit():
            return by_message
        is_all = before in ("", " iste", " tamam", " evet", " yeni", " buyrun") and not spot.rest and not spot.question
        return by_message or ((usual or entered or is_all) and not _names_a_thing(spot.rest[:16]))
    return code.isdigit() and not _names_a_thing(spot.rest[:12]) and _is_near_a_label(spot, code, by_message, entered)


def _is_near_a_label(spot: Spot, code: str, by_message: bool, entered: bool) -> bool:
    usual = _is_usual(code)
    if _SMS.introduces(spot):
        return usual or (entered and not code.endswith("00"))
    is_typed = entered and len(code) < 7 and not _is_round_or_a_year(code)
    if is_typed and (LABEL.between(spot, 1) is not None or spot.rest.startswith((" kodunu giriyor", " kodunu gird"))):
        return True
    if _code_after(spot.rest) or _ANY_CODE.between(spot, 4) is not None:
        return (usual and (by_message or entered or _is_handed_over(spot))) or (
            by_message and entered and len(code) == 4 and not _is_round_or_a_year(code)
        )
    is_last = len(code) == 4 and not spot.rest and not _is_round_or_a_year(code)
    return ((usual or is_last) and LABEL.between(spot, 6) is not None) or (usual and by_message and entered)


def _is_usual(code: str) -> bool:
    return len(code) == 6 and not code.endswith("000")


def _is_round_or_a_year(code: str) -> bool:
    return code.endswith("00") or (len(code) == 4 and code[:2] in ("19", "20"))


def _is_handed_over(spot: Spot) -> bool:
    """`… bu kod işte`, or the second of two codes."""
    return spot.rest.endswith((" kod", " kod iste", " code")) or re.search(r" [0-9]{6} [a-z]+\Z", spot.lead) is not None


def _names_a_thing(words: str) -> bool:
    return names_another(_OF_SIGNING_IN.sub("", words))


def _is_another_kind(kind: str, noun: str, by_message: bool) -> bool:
    """`hata kodu`, `sipariş no`. In `… kodu`, the word before says whose code it is, unless it ends a clause."""
    if kind == "teslimat" and by_message:
        return False
    if _names_a_thing(f" {kind}") or _KINDS.search(f" {kind}"):
        return True
    return noun == "kodu" and not by_message and not _ENDS_A_CLAUSE(kind) and not _OF_SIGNING_IN.match(f" {kind}")


def announced(text: Text, token: Token) -> Match | None:
    if (found := codes.span(text, token)) is None:
        return None
    start, end, code = found
    written = text.low[start:end]
    if not 4 <= len(code) <= 8 or re.search(r"[0-9][./][0-9]|\A(?:444|3d|2fa|err)|hane", written):
        return None
    spot = Spot(text, start, end)
    if len(code) == 4 and (_is_a_sender(spot.after) or (code[:2] == "20" and re.match("'? ?[dt][ae]", spot.after))):
        return None
    if spot.is_a_count() or (spot.is_of_a_thing() and not _named_after(spot.rest)):
        return None
    is_a_cvv = len(code) == 4 and re.search("amex|american", spot.around())
    return Match(start, end, "OTP") if _is_announced(spot, code) and not is_a_cvv else None


ENTITY = Entity(
    name="OTP",
    presidio_name="ONE_TIME_CODE",
    label="Doğrulama kodu",
    secret=True,
    keys=lambda normal: [normal] if len(normal) > 5 and len(set(normal)) > 3 else [],
    hints=(
        "kod",
        "code",
        "otp",
        "sifre",
        "parola",
        " pin",
        "sms",
        "dogrula",
        "gelen ",
        "authent",
        "secure",
        "mesaj",
        "telefona",
        "telefonuma",
        " fa ",
        "mfa",
        "mobil onay",
        " hane",
    ),
    heads=LABEL.heads,
    announced=announced,
)
