"""The stage that adds known values, and repeats of values found earlier in the text, to the recognizers' matches.

It runs after the recognizers and never informs them, so `aided` is exact.
"""

import re
from collections import deque

from recognizers_tr._scan.search import Search
from recognizers_tr._scan.text import WORD, Text, Unsettled
from recognizers_tr.entities import BY_NAME
from recognizers_tr.finding import Match
from recognizers_tr.known import Known

MOST_REMEMBERED = 10_000
"""Distinct values of one text whose repeats are looked for. Later ones rely on the recognizers alone."""

# Every beginning of what may open a telephone number or an IBAN, backwards: `(+ `, `artı`, `TR-`, `te re`, `O`.
_may_open = re.compile(r"\(? ?\+\(?|\(| ?itra\b|[ .:*_-]{0,3}(?:r ?t|er ?et\b)| ?et\b| ?t|o\b").match
_ENDING = re.compile(r"[a-z]*|\*\*").fullmatch
_NOTHING = Known()
_OPENINGS = {entity.name: entity.opening for entity in BY_NAME.values() if entity.opening}


def _is_a_field(low: str, start: int, end: int) -> bool:
    return low.startswith((";", "|", '"', " |"), end) and (not start or low[start - 1] in ';|"\n ')


class KnownValueStage:
    __slots__ = ("_cursor", "_floor", "_found", "_given", "_memory", "_recalled", "_search", "_text")

    def __init__(self, text: Text, known: Known | None) -> None:
        self._text = text
        self._memory = Known()
        self._search = Search(text, known or _NOTHING, self._memory)
        self._given = bool(known)
        self._cursor = 0
        self._floor = 0
        self._found: deque[Match] = deque()
        self._recalled: deque[Match] = deque()

    def advance(self, matches: list[Match], frontier: int) -> tuple[list[Match], int]:
        text = self._text
        idle = not (self._given or self._memory._values)
        if idle and not matches:
            return matches, frontier
        for match in matches:
            if len(self._memory) < MOST_REMEMBERED:
                value = text.low[match.start - text.base : match.end - text.base]
                self._memory.learn(match.entity, value, match.end)
                if match.entity == "PERSON":
                    self._memory.learn_surname(value, match.end)
        if idle:
            if not self._memory:
                return matches, frontier
            # Nothing can be recalled before the first value has been seen.
            self._cursor = matches[0].end
        self._found.extend(matches)
        cursor = self._read(max(self._cursor - text.base, 0), min(frontier - text.base, len(text.low)))
        self._cursor = cursor + text.base
        if text.open:
            opening = _may_open(text.before(cursor, 10)[::-1])
            frontier = min(frontier, self._cursor - opening.end() if opening else self._cursor)
        return self._merge(frontier) if self._found or self._recalled else ([], frontier)

    def _read(self, cursor: int, stop: int) -> int:
        """Look for a value at each token that starts before `stop`."""
        text = self._text
        stop = text.last_break(cursor, stop)
        fields = self._fields() if self._found else []
        for start, end in self._search.openings(cursor, stop):
            while fields and fields[-1].stop <= start:
                fields.pop()
            if fields and start in fields[-1]:
                continue
            try:
                if start >= cursor and (found := self._search.longest(start, end)):
                    cursor = self._recall(*found)
            except Unsettled:
                return start
        return max(cursor, stop)

    def _fields(self) -> list[range]:
        """The insides of the matches that fill a cell or a JSON string, last first. No other value begins there."""
        low, base, fields = self._text.low, self._text.base, []
        for match in reversed(self._found):
            start, end = match.start - base, match.end - base
            if match.entity == "EMAIL" or (_is_a_field(low, start, end) and not match.bare):
                # A value that was given says which entity the match is.
                fields.append(range(start + self._given, end))
        return fields

    def _recall(self, match: Match, declared: bool) -> int:
        text = self._text
        end = match.end
        if match.entity in _OPENINGS:
            match.start = _OPENINGS[match.entity](text, match.start, end)
        match.start = max(match.start + text.base, self._floor)
        self._floor = match.end = end + text.base
        match.aided = True
        match.bare = match.entity == "PERSON" and not declared
        self._recalled.append(match)
        return end

    def _merge(self, frontier: int) -> tuple[list[Match], int]:
        found, recalled = self._found, self._recalled
        settled: list[Match] = []
        while found or recalled:
            own = not recalled or (
                bool(found) and (found[0].start, -found[0].end) <= (recalled[0].start, -recalled[0].end)
            )
            head = found[0] if own else recalled[0]
            if head.end > frontier:
                return settled, min(head.start, frontier)
            settled.append(self._settle_found(found.popleft()) if own else self._settle_recalled(recalled.popleft()))
        return settled, frontier

    def _settle_found(self, match: Match) -> Match:
        """A known value inside a longer match is part of another value, unless only an ending was added."""
        text, recalled = self._text, self._recalled
        while recalled and recalled[0].end <= match.end:
            inner = recalled.popleft()
            rest = text.low[inner.end - text.base : match.end - text.base]
            if WORD.search(text.low, match.start - text.base, inner.start - text.base) or not _ENDING(rest):
                continue
            match.entity, match.bare = inner.entity, match.bare and inner.bare
            match.end = inner.end if rest.isalpha() else match.end
        if recalled and recalled[0].start < match.end:
            kept = text.low[match.start - text.base : recalled[0].start - text.base]
            match.end = match.start + (len(kept.rstrip(" ,")) or len(kept))
        return match

    def _settle_recalled(self, match: Match) -> Match:
        text, found = self._text, self._found
        while found and found[0].start < match.end:
            match.bare = match.bare and found[0].bare
            if rest := WORD.search(text.low, match.end - text.base, found[0].end - text.base):
                found[0].start = rest.start() + text.base
            else:
                found.popleft()
        return match
