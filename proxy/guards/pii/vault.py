"""The personal data of one conversation: each value, its placeholder, and whether the client may see it."""

import hashlib
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from proxy.errors import Rejection
from proxy.keys import Keys
from recognizers_tr import Known, canonical

TAG_LENGTH = 8
_MOST_SHORT_NAMES = 16


@dataclass(slots=True, repr=False)
class Entry:
    entity: str
    value: str
    placeholder: str
    origin: str
    shown: bool
    is_given: bool = False
    """A name as the application spells it. Another such spelling is another person: `Ali Şen` is not `Ali Sen`."""


class Vault:
    def __init__(self, keys: Keys, limit: int) -> None:
        self.known = Known()
        self.fingerprint = b""
        """Equal for two vaults that know the same values, which therefore find the same things in a text."""
        self.short_names: list[str] = []
        """The customer's own one-word names, which `known` leaves out because they are words too."""
        self._keys = keys
        self._limit = limit
        self._by_value: dict[tuple[str, str], list[Entry]] = {}
        self._by_placeholder: dict[str, Entry] = {}

    def learn(self, entity: str, value: str, origin: str, *, shown: bool, is_given: bool = False) -> Entry:
        key = (entity, canonical(entity, value))
        is_given = entity == "PERSON" and (is_given or origin not in ("user", "assistant"))
        namesakes = self._by_value.setdefault(key, [])
        entry = _spelled_so(namesakes, value) or next((e for e in namesakes if not (is_given and e.is_given)), None)
        if entry is None:
            entry = self._add(key, value, origin, shown=shown or _is_in_plain_capitals(value, namesakes))
        elif shown and not entry.shown:
            entry.origin, entry.shown = origin, True
            if not entry.is_given:
                entry.value = value  # The customer gets their own spelling back, not the one in somebody's document.
        if is_given and not entry.is_given:
            entry.value, entry.is_given = value, True
        return entry

    def confirm(self, names: Iterable[str]) -> None:
        """The application gives these together. A typed name is the one that is spelled so, wherever that stands."""
        for name in names:
            entry = _spelled_so(self._by_value.get(("PERSON", canonical("PERSON", name)), []), name)
            if entry and not entry.is_given:
                entry.value, entry.is_given = name, True

    def _add(self, key: tuple[str, str], value: str, origin: str, *, shown: bool) -> Entry:
        if len(self._by_placeholder) >= self._limit:
            raise Rejection(413, "too_many_values", f"The conversation has over {self._limit} distinct values.")
        entity, namesakes = key[0], self._by_value[key]
        placeholder = self._new_placeholder((entity, f"{key[1]}:{value}") if namesakes else key)
        entry = self._by_placeholder[placeholder] = Entry(entity, value, placeholder, origin, shown)
        namesakes.append(entry)
        self.known.add(entity, value)
        if entity == "PERSON" and shown and value.isalpha() and len(self.short_names) < _MOST_SHORT_NAMES:
            self.short_names.append(value)
        self.fingerprint = hashlib.sha256(self.fingerprint + f"{entity}:{value}".encode()).digest()
        return entry

    def look_up(self, entity: str, value: str) -> Entry | None:
        namesakes = self._by_value.get((entity, canonical(entity, value)))
        return (_spelled_so(namesakes, value) or namesakes[0]) if namesakes else None

    def placeholder_for(self, entity: str, value: str) -> str:
        """For a value that the conversation does not hold, such as one that the model came up with."""
        return self._new_placeholder((entity, canonical(entity, value)))

    def resolve(self, placeholder: str) -> Entry | None:
        return self._by_placeholder.get(placeholder)

    def entries(self) -> list[Entry]:
        return list(self._by_placeholder.values())

    def _new_placeholder(self, key: tuple[str, str]) -> str:
        tag = self._keys.pseudonym(*key)
        short = f"[{key[0]}_{tag[:TAG_LENGTH]}]"
        # On a collision the later value gives way, so that an earlier turn's text stays as it was.
        return f"[{key[0]}_{tag}]" if short in self._by_placeholder else short


def _spelled_so(namesakes: list[Entry], name: str) -> Entry | None:
    return next((entry for entry in namesakes if entry.entity == "PERSON" and _same_letters(entry.value, name)), None)


def _same_letters(one: str, other: str) -> bool:
    """But for case. A capital I is Turkish for ı, and English for i."""
    ours, theirs = (
        " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name))).replace("İ", "i") for name in (one, other)
    )
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(a.lower() == b.lower() or {a, b} == {"I", "ı"} for a, b in pairs)


def _is_in_plain_capitals(name: str, namesakes: list[Entry]) -> bool:
    """`AYSE YILMAZ` is how an old system prints the customer's own name."""
    return name.isascii() and name.isupper() and any(entry.shown for entry in namesakes)
