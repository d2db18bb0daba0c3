"""Other ways to write a value that the customer may see: `YILMAZ, Ayşe`, a name in two fields, an added postcode."""

import re
from collections.abc import Sequence

from proxy.guards.pii.entry import Basis, Entry
from proxy.guards.pii.honorifics import given_names
from recognizers_tr import Finding
from recognizers_tr._scan.folding import fold
from recognizers_tr.allow import AllowList

_GREETING = re.compile(
    r"(?<![a-z])(?:sayin|sn\.?|sevgili|degerli|merhaba(?:lar)?|selam|hos ?geldin(?:iz)?|gunaydin|tebrikler|"
    r"iyi (?:gunler|aksamlar)|dear|hello|hi|welcome(?: back)?),? \Z"
)
"""Folded, right before a name."""
_WORD = re.compile(r"[^\W\d_]+")
_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?!\d)")
# What stands between the halves of a name: the end of one field, and a key such as `soyad` or `firstName`.
_BETWEEN_HALVES = re.compile(
    r"[\s\"',;|*-]+(?:[a-z]+_?)?(?:soyadi?|soyisim|surname|(?:last|family|first|given)[ _]?name|adi?|isim)"
    r"[\"'*]*[:=][\s\"'*]*"
)
_FLAT = re.compile(r"\b(?:d|daire)\b", re.IGNORECASE)
_REACH = 40
_MOST_ADDRESSES = 16


class Variants:
    """None of them tells the customer anything that they do not know."""

    def __init__(self) -> None:
        self._waiting: dict[Entry, None] = {}
        self._names: dict[tuple[str, ...], Entry] = {}
        self._given: dict[str, Entry] = {}
        self._addresses: dict[tuple[str, ...], dict[Entry, None]] = {}

    def add(self, entry: Entry) -> None:
        if entry.restored and entry.entity in ("PERSON", "ADDRESS"):
            self._waiting[entry] = None

    def original(self, text: str, findings: Sequence[Finding], index: int) -> Entry | None:
        """The value of which this finding is a variant, or a half."""
        self._index()
        finding = findings[index]
        value = text[finding.start : finding.end]
        if finding.entity == "ADDRESS":
            short = _FLAT.sub("", value)  # `12/4` and `No:12 D:4` are one door.
            same_numbers = list(self._addresses.get(_numbers(value), ()))[:_MOST_ADDRESSES] if self._addresses else ()
            return next((each for each in same_numbers if AllowList([each.value]).covers("ADDRESS", short)), None)
        if finding.entity != "PERSON" or not self._names:
            return None
        if (entry := self._names.get(_words(value))) and _is_respelled(entry.value, value):
            return entry
        return self._whole_name(text, findings, index)

    def is_surname(self, text: str, findings: Sequence[Finding], index: int) -> bool:
        """Of a name that the customer may see, and that stands in two fields."""
        value = text[findings[index].start : findings[index].end]
        entry = self._whole_name(text, findings, index) if value.isalpha() else None
        return entry is not None and fold(entry.value).endswith(f" {fold(value)}")

    def addressed(self, name: str) -> Entry | None:
        """The signed-in customer, if this is their given name."""
        self._index()
        return self._given.get(fold(name)) if self._given else None

    def _whole_name(self, text: str, findings: Sequence[Finding], index: int) -> Entry | None:
        for half in _other_halves(text, findings, index):
            self._index()
            name = f"{text[findings[index].start : findings[index].end]} {half}"
            if (entry := self._names.get(_words(name))) and _has_letters(entry.value, name):
                return entry
        return None

    def _index(self) -> None:
        for entry in self._waiting:
            if entry.entity == "ADDRESS":
                self._addresses.setdefault(_numbers(entry.value), {})[entry] = None
            elif len(words := _words(entry.value)) > 1:
                self._names.setdefault(words, entry)
                if entry.own is Basis.DECLARED:
                    self._given.setdefault(fold(given_names(entry.value)), entry)
        self._waiting.clear()


def is_greeted(text: str, start: int) -> bool:
    return _GREETING.search(fold(text[max(0, start - _REACH) : start])) is not None


def _words(name: str) -> tuple[str, ...]:
    return tuple(sorted(_WORD.findall(fold(name))))


def _numbers(address: str) -> tuple[str, ...]:
    """Without its flat, an address may be a neighbour's."""
    return tuple(_NUMBER.findall(address))


def _other_halves(text: str, findings: Sequence[Finding], index: int) -> list[str]:
    """The names in the fields right before and after it, in the same record."""
    halves = []
    for first in range(max(0, index - 1), min(index + 1, len(findings) - 1)):
        left, right = findings[first], findings[first + 1]
        is_near = left.entity == right.entity == "PERSON" and right.start - left.end < _REACH
        if is_near and _BETWEEN_HALVES.fullmatch(fold(text[left.end : right.start])):
            half = right if first == index else left
            halves.append(text[half.start : half.end])
    return halves


def _is_respelled(name: str, variant: str) -> bool:
    """`Kaya Can` may be another person than `Can Kaya`. `KAYA Can` and `Kaya, Can` are not."""
    is_in_order = _WORD.findall(fold(name)) == _WORD.findall(fold(variant))
    return (is_in_order or "," in variant or variant.split()[0].isupper()) and _has_letters(name, variant)


def _has_letters(name: str, variant: str) -> bool:
    """`Ali Sen` is not `Ali Şen`, but `ALI SEN` and `Ayse Yilmaz` are how old systems print names."""
    ours, theirs = (sorted(re.findall("[çğöşüÇĞÖŞÜ]", each.upper())) for each in (name, variant))
    if variant.isascii() and not name.isascii():
        return variant.isupper() or sum(not letter.isascii() for letter in name) > 1
    return ours == theirs
