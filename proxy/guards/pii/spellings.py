"""The ways to write one value, for a schema to choose from."""

import re

from recognizers_tr import canonical

_ISO_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")
_DATE_LAYOUTS = ("dd.mm.yyyy", "dd/mm/yyyy", "dd-mm-yyyy", "yyyy/mm/dd", "yyyy.mm.dd", "ddmmyyyy", "yyyymmdd")
_NUMBERS = frozenset(("TCKN", "VKN", "PHONE", "CARD", "IBAN", "OTP", "CVV"))
_IN_DIGITS = re.compile(r"(?:TR|tr|Tr)?[0-9 ()+./-]+")
_EMAIL = re.compile(r"[^\s@()\[\]]+@[\w-]+(?:\.[\w-]+)+")
_PLAIN = str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
_PHONE_LAYOUTS = (
    *(
        "0##########",
        "##########",
        "+90##########",
        "90##########",
        "0090##########",
        "0### ### ## ##",
        "0### ### ####",
    ),
    *("+90 ### ### ## ##", "+90 ### ### ####", "### ### ## ##", "### ### ####", "0 (###) ### ## ##", "0 ### ### ## ##"),
    *("(###) ### ## ##", "(###) ###-####", "+90 (###) ### ## ##", "0###-###-##-##", "###-###-####"),
)


def for_program(entity: str, value: str) -> str:
    """As it was written, unless only a person can read that: `sıfır beş yüz…`, `ayse at gmail nokta com`."""
    normal = canonical(entity, value)
    if entity == "BIRTH_DATE":
        return normal if _ISO_DATE.fullmatch(normal) else value
    if entity == "EMAIL":
        return value if _EMAIL.fullmatch(value) or "@" not in normal else normal
    if entity in _NUMBERS and normal.isdigit() and not _IN_DIGITS.fullmatch(value):
        return spellings(entity, value)[0]
    return value


def spellings(entity: str, value: str) -> list[str]:
    normal = canonical(entity, value)
    if entity == "PHONE":
        return [_laid_out(normal, layout) for layout in _PHONE_LAYOUTS] if len(normal) == 10 else [f"+{normal}", normal]
    if entity == "IBAN":
        whole = ("TR" if normal.isdigit() else "") + normal.upper()
        return [whole, " ".join(re.findall(".{1,4}", whole)), whole[2:]]
    if entity == "CARD":
        return [normal, *(gap.join(re.findall(".{1,4}", normal)) for gap in " -")]
    if entity == "PLATE":
        return [normal.upper(), " ".join(re.findall(r"\d+|\D+", normal.upper()))]
    if entity == "BIRTH_DATE":
        return [normal, *(in_layout(normal, layout) for layout in _DATE_LAYOUTS), f"{normal}T00:00:00Z"]
    if entity == "CARD_EXPIRY" and (found := re.fullmatch(r"(\d\d?)\D*(?:20)?(\d\d)", value)):
        month, year = found[1].zfill(2), found[2]
        return [f"{month}/{year}", f"{month}/20{year}", month + year, f"20{year}-{month}"]
    if entity in ("PERSON", "ADDRESS"):
        line = " ".join(value.split())
        plain = line.translate(_PLAIN)
        return [line, line.replace("i", "İ").upper(), plain, plain.upper()]
    return [] if entity == "PASSWORD" else [normal.upper(), normal]


def _laid_out(digits: str, layout: str) -> str:
    return layout.replace("#", "{}").format(*digits)


def in_layout(iso: str, layout: str) -> str:
    date = _ISO_DATE.fullmatch(iso)
    return layout.replace("yyyy", date[1]).replace("mm", date[2]).replace("dd", date[3]) if date else iso
