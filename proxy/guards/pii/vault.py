"""The personal data of one conversation: an entry for each value."""

import contextlib
import json
import re
import unicodedata
from collections.abc import Iterable

from proxy.errors import Rejection
from proxy.guards.pii.entry import Entry
from proxy.guards.pii.spellings import spellings
from proxy.keys import Keys
from recognizers_tr import Known, canonical
from recognizers_tr._scan.folding import fold

TAG_LENGTH = 8
_MOST_SAME_NAME = 3
_MOST_SECRETS = _MOST_BEARERS = 64
_WORD = re.compile(r"[^\W_]+")


class Vault:
    def __init__(self, keys: Keys, limit: int) -> None:
        self.searched: list[tuple[str, str]] = []
        """The values that later texts are searched for, each with its entity, in the order in which they came."""
        self._searched: set[str] = set()
        self._known, self._known_count = Known(), 0
        self._normals: dict[tuple[str, str], str] = {}
        self._keys = keys
        self._limit = limit
        self._by_value: dict[tuple[str, str], list[Entry]] = {}
        self._by_spelling: dict[tuple[str, str], list[Entry]] = {}
        self._by_tag: dict[str, Entry] = {}
        self._entries: list[Entry] = []
        self._secrets: list[Entry] = []
        self._by_name_word: dict[str, list[tuple[Entry, int, int]]] = {}
        """Each name that has the word, with the word's place in it and the number of its words."""
        self._lone_names: dict[str, list[Entry]] = {}

    @property
    def known(self) -> Known:
        for entity, value in self.searched[self._known_count :]:
            self._known.add(entity, value)
        self._known_count = len(self.searched)
        return self._known

    def entry(self, entity: str, value: str, origin: str, *, is_given: bool = False) -> Entry:
        """The value's, which is made if need be. `is_given`: the application spells it so."""
        namesakes = self._by_spelling.get((entity, value))
        if namesakes is None:
            namesakes = self._by_value.setdefault((entity, self._normal(entity, value)), [])
            self._by_spelling[entity, value] = namesakes
        if entity != "PERSON":
            return namesakes[0] if namesakes else self._add(entity, value, origin, namesakes)
        entry = _spelled_so(namesakes, value) or next((e for e in namesakes if not (is_given and e.is_given)), None)
        entry = entry or self._add(entity, value, origin, namesakes)
        if is_given and not entry.is_given:
            entry.value, entry.is_given = value, True
        return entry

    def surname(self, value: str, origin: str) -> Entry:
        """For a surname in a field of its own that the customer may see. A relative's is another entry."""
        tag = self._surname_tag(value)
        if tag not in self._by_tag:
            self._keep(Entry("PERSON", value, tag, origin, is_given=True), [])
        return self._by_tag[tag]

    def adopt(self, entry: Entry) -> Entry:
        """Take in one from an earlier request, under the tag that it had."""
        if entry.tag not in self._by_tag:
            is_apart = (
                entry.entity == "PERSON" and entry.value.isalpha() and entry.tag == self._surname_tag(entry.value)
            )
            key = entry.entity, canonical(entry.entity, entry.value)
            self._keep(entry, [] if is_apart else self._by_value.setdefault(key, []))
            self.search_for(entry.entity, entry.value, entry.tag)
        return self._by_tag[entry.tag]

    def search_for(self, entity: str, value: str, tag: str) -> None:
        if tag not in self._searched:
            self._searched.add(tag)
            self.searched.append((entity, value))

    def is_searched(self, entry: Entry) -> bool:
        return entry.tag in self._searched

    def confirm(self, names: Iterable[str]) -> None:
        """The application gives these together. A typed name is the one that is spelled so, wherever that stands."""
        for name in names if self._by_name_word else ():
            entry = _spelled_so(self._namesakes("PERSON", name), name)
            if entry and not entry.is_given:
                entry.value, entry.is_given = name, True

    def look_up(self, entity: str, value: str) -> Entry | None:
        namesakes = self._namesakes(entity, value)
        return (_spelled_so(namesakes, value) or namesakes[0]) if namesakes else None

    def resolve(self, tag: str) -> Entry | None:
        return self._by_tag.get(tag)

    def entries(self, since: int = 0) -> list[Entry]:
        return self._entries[since:]

    def stranger(self, entity: str, value: str) -> Entry:
        """For a value that the conversation does not hold, such as one that the model came up with."""
        return Entry(entity, value, self._new_tag(entity, self._normal(entity, value)), "model", is_missed=True)

    def recognisable(self, arguments: str) -> str:
        """A call's arguments, however a client writes them again. Without secrets: a CVV's hash gives it away."""
        with contextlib.suppress(ValueError, RecursionError):
            arguments = json.dumps(json.loads(arguments), sort_keys=True)
        for entry in self._secrets[:_MOST_SECRETS]:
            for spelling in (entry.value, *spellings(entry.entity, entry.value)):
                arguments = arguments.replace(json.dumps(spelling)[1:-1], "")
        return arguments

    def is_part_of_public_name(self, name: str) -> bool:
        """`Dr. Demirtaş`, `Hakan Bey`, `H. Demirtaş`, or a name that the model joined from two fields."""
        words = [word for word in _words_of(name) if len(word) > 1]
        holders = [{each[0] for each in self._by_name_word.get(word, ())} for word in words]
        if holders and any(entry.is_public for entry in holders[0].intersection(*holders)):
            return True
        return len(words) > 1 and all(any(e.owner == "public" for e in self._lone_names.get(w, ())) for w in words)

    def bearers(self, given_name: str) -> list[Entry]:
        """The full names that hold its first word."""
        holders = self._by_name_word.get(next(iter(_words_of(given_name)), ""), ())
        return [entry for entry, _, size in holders[:_MOST_BEARERS] if size > 1]

    def _normal(self, entity: str, value: str) -> str:
        if (entity, value) not in self._normals:
            self._normals[entity, value] = canonical(entity, value)
        return self._normals[entity, value]

    def _namesakes(self, entity: str, value: str) -> list[Entry]:
        return self._by_spelling.get((entity, value)) or self._by_value.get((entity, self._normal(entity, value)), [])

    def _add(self, entity: str, value: str, origin: str, namesakes: list[Entry]) -> Entry:
        normal = self._normal(entity, value)
        entry = Entry(entity, value, self._new_tag(entity, f"{normal}:{value}" if namesakes else normal), origin)
        # `AYSE YILMAZ` is how an old system prints the customer's own name.
        if value.isascii() and value.isupper() and (own := next((e for e in namesakes if e.restored), None)):
            entry.own, entry.restored = own.own, True
        self._keep(entry, namesakes)
        return entry

    def _keep(self, entry: Entry, namesakes: list[Entry]) -> None:
        if len(self._by_tag) >= self._limit:
            raise Rejection(413, "too_many_values", f"The conversation has over {self._limit} distinct values.")
        self._by_tag[entry.tag] = entry
        self._entries.append(entry)
        namesakes.append(entry)
        if entry.is_secret:
            self._secrets.append(entry)
        if entry.entity == "PERSON":
            self._index_name(entry)

    def _index_name(self, entry: Entry) -> None:
        words, same = _words_of(entry.value), []
        for place, word in enumerate(words):
            earlier = self._by_name_word.setdefault(word, [])
            if len(words) == 1:
                same += [other for other, at, size in earlier if at < size - 1]
            elif place < len(words) - 1:
                same += self._lone_names.get(word, ())
            earlier.append((entry, place, len(words)))
        if len(words) == 1:
            self._lone_names.setdefault(words[0], []).append(entry)
        entry.same_name = tuple(dict.fromkeys(same))[:_MOST_SAME_NAME]

    def _surname_tag(self, value: str) -> str:
        return self._keys.pseudonym("PERSON", f"surname:{value}")[:TAG_LENGTH]

    def _new_tag(self, entity: str, normal: str) -> str:
        tag = self._keys.pseudonym(entity, normal)
        # On a collision the later value gives way, so that an earlier turn's text stays as it was.
        return tag if tag[:TAG_LENGTH] in self._by_tag else tag[:TAG_LENGTH]


def _words_of(name: str) -> list[str]:
    return _WORD.findall(fold(name))


def _spelled_so(namesakes: list[Entry], name: str) -> Entry | None:
    names = (entry for entry in namesakes if entry.entity == "PERSON")
    return next((entry for entry in names if entry.value == name or _same_letters(entry.value, name)), None)


def _same_letters(one: str, other: str) -> bool:
    """But for case. A capital I is Turkish for ı, and English for i."""
    ours, theirs = (
        " ".join(_WORD.findall(unicodedata.normalize("NFC", name))).replace("İ", "i") for name in (one, other)
    )
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(a.lower() == b.lower() or {a, b} == {"I", "ı"} for a, b in pairs)
