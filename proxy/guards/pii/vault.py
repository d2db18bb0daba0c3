"""The personal data of one conversation: each value, its placeholder, and whether the client may see it."""

import hashlib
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


class Vault:
    def __init__(self, keys: Keys, limit: int) -> None:
        self.known = Known()
        self.fingerprint = b""
        """Equal for two vaults that know the same values, which therefore find the same things in a text."""
        self.short_names: list[str] = []
        """The customer's own one-word names, which `known` leaves out because they are words too."""
        self._keys = keys
        self._limit = limit
        self._by_value: dict[tuple[str, str], Entry] = {}
        self._by_placeholder: dict[str, Entry] = {}

    def learn(self, entity: str, value: str, origin: str, *, shown: bool) -> Entry:
        key = (entity, canonical(entity, value))
        entry = self._by_value.get(key)
        if entry is None:
            if len(self._by_value) >= self._limit:
                raise Rejection(413, "too_many_values", f"The conversation has over {self._limit} distinct values.")
            entry = Entry(entity, value, self._new_placeholder(key), origin, shown)
            self._by_value[key] = self._by_placeholder[entry.placeholder] = entry
            self.known.add(entity, value)
            if entity == "PERSON" and shown and value.isalpha() and len(self.short_names) < _MOST_SHORT_NAMES:
                self.short_names.append(value)
            self.fingerprint = hashlib.sha256(self.fingerprint + f"{entity}:{value}".encode()).digest()
        elif shown and not entry.shown:
            # The customer gets their own spelling back, not the one in somebody's document.
            entry.value, entry.origin, entry.shown = value, origin, True
        return entry

    def look_up(self, entity: str, value: str) -> Entry | None:
        return self._by_value.get((entity, canonical(entity, value)))

    def placeholder_for(self, entity: str, value: str) -> str:
        """For a value that the conversation does not hold, such as one that the model came up with."""
        return self._new_placeholder((entity, canonical(entity, value)))

    def resolve(self, placeholder: str) -> Entry | None:
        return self._by_placeholder.get(placeholder)

    def entries(self) -> list[Entry]:
        return list(self._by_value.values())

    def _new_placeholder(self, key: tuple[str, str]) -> str:
        tag = self._keys.pseudonym(*key)
        short = f"[{key[0]}_{tag[:TAG_LENGTH]}]"
        # On a collision the later value gives way, so that an earlier turn's text stays as it was.
        return f"[{key[0]}_{tag}]" if short in self._by_placeholder else short
