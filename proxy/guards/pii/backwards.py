"""The conversation's values written backwards, which no recognizer would know again."""

import re
from collections.abc import Iterable, Iterator

from proxy.guards.pii.encoded import Encoded

_SHORTEST, _OPENING = 8, 4
_FEW = 64
_WORD_START = re.compile(r"(?<![^\W_])[^\W_]")
_OPENINGS = re.compile(rf"[\W_](?=([^\W_].{{{_OPENING - 1}}}))", re.DOTALL)


class Backwards:
    """Each value in its exact spelling."""

    def __init__(self, values: Iterable[tuple[str, str]]) -> None:
        self._by_opening: dict[str, dict[str, Encoded]] = {}
        for entity, value in values:
            if len(value) >= _SHORTEST and (written := value[::-1]) != value:
                self._by_opening.setdefault(written[:_OPENING], {})[written] = Encoded(entity, value)
        self._beginnings = {opening[:size] for opening in self._by_opening for size in range(1, _OPENING)}

    def __bool__(self) -> bool:
        return bool(self._by_opening)

    def may_be_in(self, text: str) -> bool:
        """For a few values, a search for each is quicker than a look at every word."""
        if len(self._by_opening) > _FEW:
            return not self._by_opening.keys().isdisjoint(_OPENINGS.findall(text))
        return any(map(text.__contains__, self._by_opening))

    def at(self, text: str, start: int) -> tuple[str, Encoded] | None:
        values = self._by_opening.get(text[start : start + _OPENING], {})
        written = max((each for each in values if text.startswith(each, start)), key=len, default=None)
        return (written, values[written]) if written else None

    def may_go_on(self, text: str, start: int) -> bool:
        opening, size = text[start : start + _OPENING], len(text) - start
        values = self._by_opening.get(opening, ())
        return opening in self._beginnings or any(len(each) > size and each.startswith(text[start:]) for each in values)


class BackwardsStream:
    def __init__(self, values: Backwards) -> None:
        self._values = values
        self._before, self._held = " ", ""

    def feed(self, more: str, *, final: bool) -> Iterator[tuple[str, Encoded | None]]:
        text = self._before + self._held + more
        done, settled = 1, len(text)
        # Without a whole opening in the text, only its last characters may begin one.
        first = 1 if self._values.may_be_in(text) else len(text) if final else max(1, len(text) - _OPENING + 1)
        for word in _WORD_START.finditer(text, first):
            if (start := word.start()) < done:
                continue
            if not final and self._values.may_go_on(text, start):
                settled = start
                break
            if found := self._values.at(text, start):
                yield text[done:start], None
                yield found
                done = start + len(found[0])
        self._before, self._held = text[settled - 1], text[settled:]
        yield text[done:settled], None
