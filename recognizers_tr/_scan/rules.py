"""The first stage of a scan: shows each word to the recognizers that it may concern."""

from collections.abc import Callable, Collection, Sequence

from recognizers_tr._numbers import context
from recognizers_tr._numbers import words as numerals
from recognizers_tr._numbers.runs import Digits
from recognizers_tr._scan.cues import Cues
from recognizers_tr._scan.lexicon import GIVEN
from recognizers_tr._scan.lookback import earliest_start
from recognizers_tr._scan.text import END, WORD, Text, Token, Unsettled
from recognizers_tr._scan.triggers import Triggers
from recognizers_tr._scan.vocabulary import LIST, VOCABULARY
from recognizers_tr.entities import BY_NAME
from recognizers_tr.entities._entity import Found
from recognizers_tr.finding import Match

CUES = Cues({entity.name: entity.cue for entity in BY_NAME.values()})
"""Of the entities that are switched off too: a number that is called a passport's is no telephone's."""
_WORDS = frozenset().union(*(entity.triggers for entity in BY_NAME.values()))
_OPENINGS = frozenset().union(*(entity.openings for entity in BY_NAME.values()))
_TRIGGERS = Triggers(_WORDS | numerals.TRIGGERS, _OPENINGS | numerals.LONG_OPENINGS)
_HEADS = [entity.heads for entity in BY_NAME.values() if entity.heads]

Wanted = dict[int, tuple[str, ...]]


def is_telling(header: str) -> bool:
    """Whether the name of a column says what its cells hold."""
    return context.is_telling(CUES, header) or any(heads(header) for heads in _HEADS)


def _triggered(text: Text, start: int, stop: int) -> list[tuple[int, int]]:
    return _TRIGGERS.spans(text, start, stop) + numerals.ones(text, start, stop) + text.numbers(start)


class Recognizers:
    """The recognizers that are switched on."""

    def __init__(self, names: Collection[str]) -> None:
        entities = [entity for entity in BY_NAME.values() if entity.name in names]
        self._digits = Digits(entities)
        self._places = [(entity.name, entity.places) for entity in entities if entity.places]
        self._matchers = [
            (each.name, each.triggers, each.match) for each in entities if each.match and not each.openings
        ]
        # Their lists are long, so they are looked up by a word's first letters. They go first: `Behçet` is a name too.
        self._inflected: dict[str, list[Callable[[Text, Token], Found]]] = {}
        for each in entities:
            if each.match and each.openings:
                for opening in {word.partition(" ")[0][:4] for word in each.triggers | each.openings}:
                    self._inflected.setdefault(opening, []).append(each.match)

    def spans(self, text: Text, start: int, stop: int) -> tuple[list[tuple[int, int]], Wanted]:
        """The tokens that deserve a look, in order, and which entities named them as their `places`."""
        spans = _triggered(text, start, stop)
        wanted: Wanted = {}
        for name, places in self._places:
            for span in places(text, start, stop):
                spans.append(span)
                wanted[span[0]] = (*wanted.get(span[0], ()), name)
        return sorted(set(spans)) if len(spans) > 1 else spans, wanted

    @staticmethod
    def first_to_reach_back(text: Text, start: int, stop: int, wanted: Wanted) -> int:
        """The first token from `start` on that may be more than the first word of a name, or else `stop`."""
        if start >= stop or wanted.get(start) != ("PERSON",) or text.low.startswith("bir", start):
            return start
        others = [place for place, names in wanted.items() if place > start and names != ("PERSON",)]
        return min([stop, *others, *[place for place, _ in _triggered(text, start, stop)]])

    def read(self, text: Text, start: int, end: int, wanted: Collection[str]) -> tuple[Sequence[Match], int]:
        """The values that a token gives away, and where to go on."""
        word = text.low[start:end]
        numeric = word[:1].isdigit() or word[:6] in numerals.OPENINGS
        if numeric and text.tables.rows and (cell := self._digits.in_cell(text, start)):
            return ((), cell) if isinstance(cell, int) else ((cell,), cell.end)
        if numeric and (announced := self._digits.announced(text, start, end)):
            return (announced,), max(announced.end, end)
        if numeric and numerals.stands_alone(text, start, end):
            return (), end
        token = Token(start, end, word, "")
        if numeric:
            matches, resume = self._digits.read(text, token)
            if matches or resume > end or word[0] <= "9":
                return matches, resume
        for match in self._inflected.get(word[:4], ()):
            if isinstance(found := match(text, token), Match):
                return (found,), found.end
        for name, triggers, match in self._matchers:
            if (word in triggers or name in wanted) and (found := match(text, token)):
                if isinstance(found, int):
                    return (), found
                values = (found,) if isinstance(found, Match) else found
                return values, max(values[-1].end, end)
        return (), end


class RuleStage:
    """Hands on matches, in order and without overlaps, once no later word can reach back into them."""

    __slots__ = ("_cursor", "_pending", "_recognizers", "_text", "candidates")

    def __init__(self, text: Text, recognizers: Recognizers) -> None:
        self._text = text
        self._recognizers = recognizers
        self._cursor = 0
        self._pending: list[Match] = []
        self.candidates = 0

    def advance(self) -> tuple[list[Match], int]:
        """The settled matches, and the frontier: no match that is still to come starts before it."""
        text, pending = self._text, self._pending
        cursor, reaching = self._read(self._cursor - text.base)
        self._cursor = cursor + text.base
        frontier = END
        if text.open:
            frontier = earliest_start(text, reaching) + text.base
            if cursor < reaching:
                # A name takes in nothing before it but the `**` that it closes.
                frontier = min(frontier, cursor - 2 * text.low.endswith("**", 0, cursor) + text.base)
        if not pending:
            return [], frontier
        count = sum(match.end <= frontier for match in pending)
        settled, self._pending = pending[:count], pending[count:]
        return settled, min(frontier, pending[count].start) if count < len(pending) else frontier

    def _read(self, cursor: int) -> tuple[int, int]:
        """Where the reading stopped, and the first place from there on at which a match may reach back."""
        text, read = self._text, self._recognizers.read
        stop = text.last_break(cursor, len(text.low))
        spans, wanted = self._recognizers.spans(text, cursor, stop)
        self.candidates += len(spans)
        for start, end in spans:
            if start < cursor:
                continue
            try:
                matches, cursor = read(text, start, end, wanted.get(start, ()))
                if not matches:
                    continue
                for match in matches:
                    self._close_emphasis(match, start)
            except Unsettled:
                return start, self._recognizers.first_to_reach_back(text, start, stop, wanted)
            for match in matches:
                self._keep(match, start)
        return (cursor, cursor) if cursor > stop else (stop, stop)

    def _keep(self, match: Match, trigger: int) -> None:
        text, pending = self._text, self._pending
        if match.start < trigger:
            match.start = max(match.start, earliest_start(text, trigger))
        if match.entity == "ADDRESS" and pending and pending[-1].entity == "PERSON":
            match.start = max(match.start, self._after_resident(pending[-1], trigger))
        match.start += text.base
        match.end += text.base
        while pending and pending[-1].start >= match.start:
            match.end = max(match.end, pending.pop().end)
        if pending and pending[-1].end > match.start and pending[-1].entity == "PERSON":
            self._shorten_name(match.start)
        if pending and pending[-1].end > match.start:
            rest = WORD.search(text.low, pending[-1].end - text.base, match.end - text.base)
            if rest is None:
                return
            match.start = rest.start() + text.base
        pending.append(match)

    def _after_resident(self, name: Match, trigger: int) -> int:
        """Where an address begins at the earliest, if the name before it is no part of a street's."""
        text = self._text
        start, end = name.start - text.base, name.end - text.base
        following = WORD.search(text.low, end, trigger) if 0 <= start < end < trigger else None
        if following is None or text.low[end] == "'":
            return 0
        kind, first = VOCABULARY.kind(following[0]), following.start()
        full = " " in text.low[start:end]
        apart = first > end + 1 or text.low[end] != " " or text.shape[start] != text.shape[first]
        return first if full and (apart or not name.bare or kind[:2] == "-r" or kind[LIST] == "P") else 0

    def _close_emphasis(self, match: Match, trigger: int) -> None:
        """A `**` inside a value takes its partner along, or masking would leave the rest of the text bold."""
        low = self._text.low
        if low.count("**", match.start, match.end) % 2 == 0:
            return
        if low.endswith("**", 0, match.start) and match.start - 2 >= earliest_start(self._text, trigger):
            match.start -= 2
        elif self._text.after(match.end, 2) == "**":
            match.end += 2

    def _shorten_name(self, stop: int) -> None:
        """A name that runs into the next value gives way to it."""
        text, name = self._text, self._pending.pop()
        kept = list(WORD.finditer(text.low, name.start - text.base, stop - text.base))
        if len(kept) > 1 or (kept and kept[0][0] in GIVEN):
            name.end = kept[-1].end() + text.base
            self._pending.append(name)
