"""What a placeholder tells the model about its value. The model may repeat it, so the customer may read it too."""

import re
from functools import cache
from importlib.resources import files

from proxy.guards.pii.entry import Basis, Entry
from proxy.guards.pii.partial import last_digits
from recognizers_tr import canonical

_LONGEST_NAME = 32
_COMPANY_FORM = re.compile(r"^Türkiye (?:Cumhuriyeti )?|(?<=Garanti) Bankası| (?:T\.)?A\.[ŞO]\.$")


def with_hint(entry: Entry, *, others_hidden: bool) -> str:
    """The placeholder as the model sees it."""
    is_own = entry.restored
    if is_own not in entry.hints:
        entry.hints[is_own] = "" if others_hidden and not is_own else _hint(entry, is_own, others_hidden)
    hint = entry.hints[is_own]
    return f"[{entry.entity}_{entry.tag}: {hint}]" if hint else entry.placeholder


def _hint(entry: Entry, is_own: bool, others_hidden: bool) -> str:
    """Of another's value, no more than its partial form shows."""
    entity, value = entry.entity, entry.value
    if entity == "PERSON":
        return _same_given_name(entry, others_hidden)
    if digits := last_digits(entity, value):
        bank = _bank(canonical(entity, value)) if is_own and entity == "IBAN" else None
        return f"{bank}, sonu {digits}" if bank else f"sonu {digits}"
    if is_own and entity == "BIRTH_DATE" and (year := re.match(r"\d{4}(?=-)", canonical(entity, value))):
        return year[0]
    return _district(value) if is_own and entity == "ADDRESS" else ""


def _same_given_name(entry: Entry, others_hidden: bool) -> str:
    """So that the model can tell which saved payee `Mehmet'e gönder` means."""
    # Beside a public name, the hint gives the given name away: never that of the customer or of a stranger.
    is_harmless = entry.own is Basis.TYPED and entry.value.isalpha()
    names = [
        other.value if other.is_public else other.placeholder[1:-1]
        for other in entry.same_name
        if (
            is_harmless and len(other.value) <= _LONGEST_NAME
            if other.is_public
            else other.restored or not others_hidden
        )
    ]
    return f"ön adı {' ve '.join(names)} ile aynı" if names else ""


def _bank(iban: str) -> str | None:
    digits = iban.removeprefix("tr")
    return _banks().get(digits[2:7]) if len(digits) == 24 and digits.isdecimal() else None


def _district(address: str) -> str:
    """It stands after the door, where a street that is named for a place does not."""
    districts, provinces = _places("districts"), _places("provinces")
    words = [canonical("PERSON", word) for word in re.findall(r"[^\W\d_]+", address)][-3:]
    for word in reversed(words):
        if word in districts and word not in provinces and word not in ("turkiye", "turkey"):
            return districts[word]
        if word not in districts and word not in provinces:
            break
    return ""


@cache
def _banks() -> dict[str, str]:
    from schwifty import registry  # It is slow to import, and many applications see no IBAN.

    return {bank.bank_code: _COMPANY_FORM.sub("", bank.name) for bank in registry.get_banks_by_country("TR")}


@cache
def _places(name: str) -> dict[str, str]:
    lines = files("recognizers_tr").joinpath("words", f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return {canonical("PERSON", word): word for line in lines if not line.startswith("#") for word in line.split()}
