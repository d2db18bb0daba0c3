"""Values that are known to be personal, and the search for them in any spelling."""

import re
from collections.abc import Sequence

from recognizers_tr import address, email, numerals, phone
from recognizers_tr.finding import Match
from recognizers_tr.folding import fold
from recognizers_tr.spelling import canonical, parts
from recognizers_tr.text import SUFFIX, WORD, Text, Token

# Anything shorter would turn up by chance.
_SHORTEST, _SHORTEST_NUMBER, _LONGEST = 5, 6, 200
_SILENT = email.SPELLED_MARKS | {"bosluk"}
_JOINS = re.compile(r"[^!?]{0,8}").fullmatch
_JOINS_NAME = re.compile(r"[ \n*_`'-]*|\. ?|\+").fullmatch


class Known:
    """Values met earlier in a conversation, or declared by the application."""

    __slots__ = ("_beginnings", "_values")

    def __init__(self) -> None:
        # Letters and digits -> entity, canonical value, and the position from which it counts.
        self._values: dict[str, tuple[tuple[str, str, int], ...]] = {}
        self._beginnings: set[str] = set()

    def __len__(self) -> int:
        return len(self._values)

    def add(self, entity: str, value: str) -> None:
        """A one-word name is ignored, as is a value too short to be told from ordinary text."""
        self.learn(entity, value, 0)

    def copy(self) -> "Known":
        other = Known()
        other._values = self._values.copy()
        other._beginnings = self._beginnings.copy()
        return other

    def learn(self, entity: str, value: str, since: int) -> None:
        """Add a value that counts only from a position in the folded text."""
        if entity == "PERSON" and len(WORD.findall(fold(value))) < 2:
            return
        normal = canonical(entity, value)
        key = _key(entity, normal)
        if not (_SHORTEST_NUMBER if key.isdigit() else _SHORTEST) <= len(key) <= _LONGEST:
            return
        entries = self._values.get(key, ())
        if all(entry[1] != normal for entry in entries):
            self._values[key] = (*entries, (entity, normal, since))[:8]
            self._beginnings.update([key[:length] for length in range(1, len(key) + 1)])


def _key(entity: str, normal: str) -> str:
    return "".join(parts(normal) if entity == "EMAIL" else WORD.findall(normal))


class Search:
    """Follows the text through the beginnings of known values, so its cost does not depend on their number."""

    __slots__ = ("_sources", "_text")

    def __init__(self, text: Text, sources: Sequence[Known]) -> None:
        self._text = text
        self._sources = sources

    def beginnings(self, words: list[str]) -> set[str]:
        """Those of the words at which a value may begin."""
        present = set(words)
        found = present & numerals.TRIGGERS
        found.update(numerals.run_together(words))
        for source in self._sources:
            found |= present & source._beginnings
        return found

    def _begins(self, key: str) -> bool:
        for source in self._sources:
            if key in source._beginnings:
                return True
        return False

    def longest(self, first: Token) -> tuple[Match, bool] | None:
        """The longest value that begins at `first`, and whether it comes from the first source."""
        word = first.word
        if not (
            self._begins(word) or word[0] in "09" or (word[0] > "9" and not numerals.stands_alone(self._text, first))
        ):
            return None
        best: tuple[Match, bool] | None = None
        paths: list[tuple[str, Token | None, int]] = [("", first, 0)]
        seen = set()
        while paths:
            key, token, skipped = paths.pop()
            if token is None or (key and not _JOINS(token.gap)) or (key, token.start) in seen:
                continue
            seen.add((key, token.start))
            for piece, end, more in self._readings(key, token):
                for longer in _without_trunk(key + piece):
                    if longer and not self._begins(longer):
                        continue
                    if piece and (best is None or end > best[0].end):
                        best = self._value(longer, first.start, end, longer != key + piece) or best
                    if more and skipped < 3 and longer == key + piece:
                        paths.append((longer, self._text.next(end), 0 if piece else skipped + 1))
                    elif more and skipped < 3:
                        paths.append((key + piece, self._text.next(end), 0))
        return best

    def _readings(self, key: str, token: Token) -> list[tuple[str, int, bool]]:
        """What the token may add to `key`, where that ends, and whether the value can go on after it."""
        word = token.word
        readings = [(word, token.end, True)]
        if word[0] <= "9":
            return readings
        readings += [(group.digits, group.end, True) for group in numerals.spoken(self._text, token, bool(key))]
        if key and word in _SILENT:
            readings.append(("", token.end, True))
        if key and word in address.SHORT_FORMS:
            readings.append((address.SHORT_FORMS[word], token.end, True))
        if self._begins(key + word[:2]):
            cuts = [cut for cut in range(max(len(word) - 6, 2), len(word)) if SUFFIX.fullmatch(word, cut)]
            readings += [(word[:cut], token.start + cut, False) for cut in cuts]
        return readings

    def _value(self, key: str, start: int, end: int, dialled: bool) -> tuple[Match, bool] | None:
        for source in self._sources:
            for entity, normal, since in source._values.get(key, ()):
                if since > start + self._text.base or (dialled and entity != "PHONE"):
                    continue
                if _same(entity, normal, self._text.low[start:end]):
                    return Match(start, end, entity), source is self._sources[0]
        return None


def _without_trunk(key: str) -> tuple[str, ...]:
    """The key as written and, if it may be a telephone number, without what is dialled before one."""
    if not key or key[0] not in "09":
        return (key,)
    if key in ("9", "00", "009", "09"):
        return (key, "")
    trunk = phone.TRUNK.match(key)
    assert trunk is not None
    return tuple({key: None, key[trunk.end() :]: None, key.removeprefix("00"): None})


def _same(entity: str, normal: str, written: str) -> bool:
    """Where punctuation tells values apart, equal letters and digits are not enough."""
    if entity == "PERSON":
        return all(_JOINS_NAME(gap) for gap in WORD.split(written)) and "".join(WORD.findall(written)) == normal
    return entity not in ("EMAIL", "ADDRESS") or canonical(entity, written) == normal
