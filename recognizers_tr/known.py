"""Values that are known to be personal."""

from bisect import bisect_left, insort

from recognizers_tr._numbers.spelling import parts
from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.text import END, WORD
from recognizers_tr._scan.vocabulary import FREQUENCY, LIST, VOCABULARY
from recognizers_tr.canonical import normalise
from recognizers_tr.entities import BY_NAME, identifies

# Anything shorter would turn up by chance.
_SHORTEST, _SHORTEST_NUMBER, _LONGEST = 5, 6, 200
SURNAME = "surname"
"""Stands for the entity of a surname that is remembered without its given name."""
OPENING = 3
"""The letters by which a value's first word is looked up."""
_OWN_KEYS = {entity.name: entity.keys for entity in BY_NAME.values() if entity.keys}


class Known:
    """Values met earlier in a conversation, or declared by the application."""

    __slots__ = ("_keys", "_numeric", "_openings", "_values")

    def __init__(self) -> None:
        # Letters and digits -> entity, canonical value, and the position from which it counts.
        self._values: dict[str, tuple[tuple[str, str, int], ...]] = {}
        # Sorted, so that a search finds the keys with a given beginning and no beginning has to be stored.
        self._keys: list[str] = []
        self._openings: dict[str, int] = {}
        self._numeric = False
        """Whether some value begins with a digit."""

    def __len__(self) -> int:
        return len(self._values)

    def add(self, entity: str, value: str) -> None:
        """A one-word name is ignored, as is a value too short to be told from ordinary text."""
        self.learn(entity, fold(value), 0)

    def learn(self, entity: str, folded: str, since: int) -> None:
        """Add a value that counts only from a position in the folded text."""
        if not identifies(entity) or (entity == "PERSON" and (folded.isalpha() or len(WORD.findall(folded)) < 2)):
            return
        self._keep(entity, folded, since)

    def learn_surname(self, name: str, since: int) -> None:
        """Add the last word of a full name, which counts where it has a capital."""
        words = WORD.findall(name)
        if len(words) > 1 and VOCABULARY.kind(words[-1])[LIST] != "P" and VOCABULARY.kind(words[-1])[FREQUENCY] < "4":
            self._keep(SURNAME, words[-1], since)

    def _keep(self, entity: str, folded: str, since: int) -> None:
        normal = normalise(entity, folded)
        if keys := _OWN_KEYS.get(entity):
            for key in keys(normal):
                self._add(entity, folded, normal, key, since)
            return
        key = normal if normal.isalnum() else "".join(parts(normal) if entity == "EMAIL" else WORD.findall(normal))
        self._add(entity, folded, normal, key, since)

    def _add(self, entity: str, folded: str, normal: str, key: str, since: int) -> None:
        if not (_SHORTEST_NUMBER if key.isdigit() else _SHORTEST) <= len(key) <= _LONGEST:
            return
        entries = self._values.get(key, ())
        if not entries:
            insort(self._keys, key)
        elif any(entry[1] == normal for entry in entries):
            return
        self._values[key] = (*entries, (entity, normal, since))[:8]
        if key[0] <= "9":
            self._numeric = True
        else:
            for opening in _openings(entity, folded, key):
                self._openings.setdefault(opening, since)

    def begins(self, beginning: str, position: int) -> bool:
        """Whether a value that counts at `position` may begin so. A needless yes only costs time."""
        keys = self._keys
        index = first = bisect_left(keys, beginning)
        while index < len(keys) and keys[index].startswith(beginning):
            if position == END or index > first + 3 or self._values[keys[index]][0][2] <= position:
                return True
            index += 1
        return False


def _openings(entity: str, folded: str, key: str) -> list[str]:
    """How a value's first word may begin. A very short word, such as the `de` of `Deniz`, would slow all prose down."""
    if entity in ("PERSON", SURNAME, "ADDRESS", "EMAIL"):
        first = WORD.search(folded)
        return [key[:OPENING], first[0][:OPENING]] if first else []
    return [key[:length] for length in range(1, OPENING + 1)]
