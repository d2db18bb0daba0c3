"""The operator's own names, numbers and addresses, which are left alone in any spelling."""

from collections import Counter
from collections.abc import Iterable

from recognizers_tr._numbers.spelling import parts
from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.lexicon import PROVINCE_OF, PROVINCES
from recognizers_tr.canonical import normalise
from recognizers_tr.entities import ENTITIES, address

_ANYWHERE = frozenset(("turkiye", "turkey", "tr", "ilcesi", "ili"))


class AllowList:
    def __init__(self, values: Iterable[str]) -> None:
        self._values = list(values)
        # The operator does not say what each string is, so it is tried as everything.
        self._exact = {_key(entity, value) for value in self._values for entity in (*ENTITIES, "")}
        self._doors: dict[tuple[str, str, str], list[Counter[str]]] = {}
        for value in self._values:
            words = parts(fold(value))
            if door := address.door(words):
                if PROVINCES.isdisjoint(words[-2:]):
                    words += [PROVINCE_OF[word] for word in words[-1:] if word in PROVINCE_OF]
                self._doors.setdefault(door, []).append(Counter(address.shortened(words)))

    def __bool__(self) -> bool:
        return bool(self._values)

    def covers(self, entity: str, value: str) -> bool:
        if _key(entity if entity in ENTITIES else "", value) in self._exact:
            return True
        return entity == "ADDRESS" and self._is_shortened(parts(fold(value)))

    def _is_shortened(self, words: list[str]) -> bool:
        """An address may leave out a part or add its postcode. With another quarter, flat or town, it is another."""
        door = address.door(words)
        if door not in self._doors:
            return False
        written = Counter(word for word in address.shortened(words) if word not in _ANYWHERE)
        return any(
            all(_is_postcode(word) and not any(map(_is_postcode, allowed)) for word in written - allowed)
            for allowed in self._doors[door]
        )


def _key(entity: str, value: str) -> tuple[str, str]:
    return entity, normalise(entity, fold(value)) or value


def _is_postcode(word: str) -> bool:
    return len(word) == 5 and word.isdigit()
