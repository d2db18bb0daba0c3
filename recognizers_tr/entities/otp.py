"""One-time codes. Error, coupon, postal and product codes are named by another word."""

import re

from recognizers_tr._announced import codes
from recognizers_tr._announced.spot import Label, Spot, names_another
from recognizers_tr._scan.text import Text, Token
from recognizers_tr.entities._entity import Entity
from recognizers_tr.finding import Match

_CODE = r"(?:kod(?!la)|code|sifre|parola|pin)[a-z]*"
_SENT = (
    r"gelen|dusen|(?:gonder|yolla|ilet|at)(?:ilen|nan|[dt]ig[a-z]+)"
    r"|(?:mesaj|sms|mail|posta|telefon|bildirim)[a-z]* ?[dt][ae]ki|(?:mesaj|sms)[a-z]*(?: [dt][ae])? yazan"
)
LABEL = Label(
    r"(?:dogrulama|dogrulma|onay(?:lama)?|aktivasyon|etkinlestirme|teyit|sms|mesaj|sifirlama|kurtarma|3 ?d(?: ?s"
    r"| secure)?"
    r"|tek ?(?:kullanimlik|seferlik)|authenticator|2 fa|mfa|verification|verify|confirmation|auth|one ?time"
    rf"|{_SENT})(?: (?:[4-8]|dort|alti) (?:haneli|rakamli))? ?{_CODE}"
    r"|(?:giris|guvenlik|erisim|login|security|(?:[4-8]|dort|alti) haneli) ?(?:kod|code)[a-z]*"
    rf"|t?otp(?:m|si|yi)?(?: ?{_CODE})?|2 fa|(?:{_SENT}) (?:[4-8]|dort|alti) (?:hane|rakam)[a-z]*"
)
# A word before `kodu` says whose code it is. One before `kod` or `kodum` mostly does not.
_BARE_LABEL = Label(r"kod(?:um|unuz|umuz)?")
_ANY_CODE = Label(r"kod(?!la)[a-z]*")
_KINDS = re.compile(
    r" (?:posta|sube|alan|ulke|meslek|okul|bayi|magaza|banka|swift|renk|ders|kurum|davet|cek|kaynak|kisa|qr|kare"
    r"|faaliyet"
    r"|nace|vergi|adres|uavt|error|status|promo|etkinlik|ilan|musteri|abone|tarife|puk|pin|fon|takip)[a-z]*\Z"
)
_MESSAGE = re.compile(r" (?:sms|mesaj|telefon(?:um)?a|cebime|mail[ei]|dogrula|onayla|paylasma)")
_ENTERED = re.compile(
    r" (?:gel(?:di|mis)|gir(?:d|iy|il|in|is)|yaz(?:d|iy)|kabul|gecersiz|suresi|paylasma|dustu|olmadi)"
)
_named_after = re.compile(
    r"(?: (?:bu|benim|[dt][ae]|diye|olarak|olan|bir|geldi|is|your|sizin))*"
    rf" (?:(?:(?:{_SENT}|dogrulama|onay|aktivasyon|sms|giris|guvenlik|verification|tek kullanimlik) ){{1,2}}{_CODE}"
    r"|otp)"
    r"\b(?! [0-9]{3})"
).match
_code_after = re.compile(
    r"(?: (?:bu|diye|bir|geldi))* (?:kod(?:u|um|unu|uyla)?\b(?! [0-9])|sifre (?:geldi|dustu))"
).match
_arrived = re.compile(r"(?: diye| olarak)? (?:geldi|gelmis|dustu|yaziyor)").match
_is_a_sender = re.compile(r"'? ?(?:y?[ae]|[dt][ae]n)\b| numarasin| nolu").match


def _is_announced(spot: Spot, code: str) -> bool:
    if (before := LABEL.before(spot)) is not None:
        return not re.search(r" (?:siparis|rezervasyon|booking|order|bilet|randevu|kampanya|lisans|urun)\Z", before)
    if LABEL.is_asked(spot) or _named_after(spot.rest):
        return True
    if spot.is_labelled_otherwise() and not LABEL.between(spot, 4):
        return False
    usual, by_message = len(code) == 6 and code.isdigit(), _MESSAGE.search(spot.around()) is not None
    if _ANY_CODE.is_asked(spot):
        kind = spot.question.partition(" kod")[0]
        return (usual or by_message) and not _KINDS.search(f" {kind}") and not names_another(f" {kind[-20:]}")
    if not code.isdigit() or names_another(
        spot.rest[:20].replace(" hata", "").replace(" onay", "").replace(" dogrulama", "")
    ):
        return False
    entered = _ENTERED.search(spot.around()) is not None
    if (before := _ANY_CODE.before(spot)) is not None:
        is_bare = _BARE_LABEL.introduces(spot) or not before or re.search(r"(?:[dt][iu]m?|yor|ama|ve|bu|su)\Z", before)
        return bool(is_bare and not _KINDS.search(before) and (usual or by_message or entered))
    if _code_after(spot.rest):
        return by_message or (usual and entered)
    if (between := _ANY_CODE.between(spot, 3)) is not None and (by_message or _ENTERED.search(between)):
        return usual and not _KINDS.search(spot.lead.rpartition(" kod")[0])
    return usual and (LABEL.between(spot, 6) is not None or (by_message and _arrived(spot.rest) is not None))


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
    hints=("kod", "code", "otp", "sifre", "parola", " pin", "sms", "mesaj", "telefona", "telefonuma", " fa ", " hane"),
    heads=LABEL.heads,
    announced=announced,
)
