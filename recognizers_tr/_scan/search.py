"""The search for known values in any spelling."""

import re

from recognizers_tr._numbers import words as numerals
from recognizers_tr._scan.text import END, SUFFIX, WORD, Text, Token
from recognizers_tr._scan.triggers import Triggers
from recognizers_tr.canonical import normalise
from recognizers_tr.entities import address, email, phone
from recognizers_tr.finding import Match
from recognizers_tr.known import OPENING, SURNAME, Known

_FEW = 12
"""Up to so many openings, looking for each costs less than splitting the text into words."""
_SPOKEN = Triggers(numerals.TRIGGERS, numerals.LONG_OPENINGS)
_SILENT = email.SPELLED_MARKS | {"bosluk"}
_JOINS = re.compile(r"[^!?]{0,8}").fullmatch
_JOINS_NAME = re.compile(r"[ \n*_`'-]*|\. ?|\+").fullmatch


class Search:
    """Follows the text through the beginnings of known values, so its cost does not depend on their number."""

    __slots__ = ("_position", "_sources", "_text")

    def __init__(self, text: Text, given: Known, memory: Known) -> None:
        self._text = text
        self._sources = (given, memory)
        self._position = 0

    def openings(self, start: int, stop: int) -> list[tuple[int, int]]:
        """The tokens between two positions at which a value may begin."""
        text = self._text
        given, memory = self._sources
        found = self._words(start, stop) if given._openings or memory._openings else []
        if given._numeric or memory._numeric:
            found += text.numbers(start, stop)
            found += _SPOKEN.spans(text, start, stop) + numerals.ones(text, start, stop)
        return sorted(set(found)) if found else found

    def _words(self, start: int, stop: int) -> list[tuple[int, int]]:
        text = self._text
        few = {opening for known in self._sources if len(known._openings) <= _FEW for opening in known._openings}
        found = text.places(few, start, stop, whole_below=OPENING) if few else []
        for known in self._sources:
            if len(openings := known._openings) > _FEW:
                words = {word for word in text.letters[start:stop].split() if word[:OPENING] in openings}
                found += text.places([word for word in words if known.begins(word, END)], start, stop)
        return found

    def _begins(self, key: str) -> bool:
        given, memory = self._sources
        return memory.begins(key, self._position) or (bool(given._keys) and given.begins(key, END))

    def _opens(self, word: str) -> bool:
        """Whether a value may begin with the word as it is written. Values met later in the text have no say."""
        if word[0] <= "9":
            if word[0] not in "09":
                return self._begins(word)
            return any(not key or self._begins(key) for key in _without_trunk(word))
        given, memory = self._sources
        opening = word[:OPENING]
        listed = opening in given._openings or memory._openings.get(opening, END) <= self._position
        return listed and self._begins(word)

    def longest(self, start: int, end: int) -> tuple[Match, bool] | None:
        """The longest value that begins at a token, and whether it was given rather than met in the text."""
        text = self._text
        word, self._position = text.low[start:end], start + text.base
        written = self._opens(word)
        if not written and (word[:6] not in numerals.OPENINGS or numerals.stands_alone(text, start, end)):
            return None
        return self._walk(start, written)

    def _walk(self, start: int, written: bool) -> tuple[Match, bool] | None:
        text = self._text
        first = text.next(start)
        best: tuple[Match, bool] | None = None
        paths: list[tuple[str, Token | None, int]] = [("", first, 0)]
        seen = set()
        while paths:
            key, token, skipped = paths.pop()
            if token is None or (key and not _JOINS(token.gap)) or (key, token.start) in seen:
                continue
            seen.add((key, token.start))
            for piece, stop, more in self._readings(key, token):
                for longer in _without_trunk(key + piece):
                    if (longer and not self._begins(longer)) or not (written or key or piece.isdigit()):
                        continue
                    if piece and (best is None or stop > best[0].end):
                        best = self._value(longer, start, stop, longer != key + piece) or best
                    if more and skipped < 3 and longer == key + piece:
                        paths.append((longer, text.next(stop), 0 if piece else skipped + 1))
                    elif more and skipped < 3:
                        paths.append((key + piece, text.next(stop), 0))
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
        if key and self._begins(key + word[:2]):
            cuts = [cut for cut in range(max(len(word) - 6, 2), len(word)) if SUFFIX.fullmatch(word, cut)]
            readings += [(word[:cut], token.start + cut, False) for cut in cuts]
        return readings

    def _value(self, key: str, start: int, end: int, dialled: bool) -> tuple[Match, bool] | None:
        for source in self._sources:
            for entity, normal, since in source._values.get(key, ()):
                if since > self._position or (dialled and entity != "PHONE"):
                    continue
                if entity == SURNAME:
                    if self._text.cased[start].isupper() and self._text.low[start:end] == key:
                        return Match(start, end, "PERSON"), False
                elif _same(entity, normal, self._text.low[start:end]):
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
    return entity not in ("EMAIL", "ADDRESS", "BIRTH_DATE", "IP", "PASSWORD") or normalise(entity, written) == normal
