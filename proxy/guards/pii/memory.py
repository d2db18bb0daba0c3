"""What a session remembers after its turns were trimmed, summarised or compacted. Bounded, and with no secret."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from proxy.guards._guard import Shifts
from proxy.guards.pii.entry import Basis, Entry, Source

_MOST_VALUES = 300
_MOST_PASSAGES = 600
_MOST_SPANS = 600
_LONGEST_VALUE = 500
_MOST_WORDING = 256_000
"""Characters."""
_MOST_CALLS, _MOST_PASSED = 100, 16
_MOST_RECORDS = 4
_LEAST_CONTEXT = 12
"""An answer that is little more than a value would turn up wherever that value does."""
_MOST_TRIES = 64


class ValueSpan(NamedTuple):
    """A value in a delivered text, with the owner that it had then."""

    start: int
    end: int
    entity: str
    tag: str
    """Empty for what stood for no value of the conversation."""
    is_whole: bool
    own: int
    public: int


class Delivered(NamedTuple):
    digest: str
    length: int
    anchor: str
    """The text of its first span, by which it is found inside a longer text."""
    after: str
    """A digest of the conversation before it. Two answers may read alike and mean different people."""
    spans: Sequence[ValueSpan]


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def as_row(entry: Entry) -> list[Any]:
    flags = entry.restored, entry.is_private, entry.is_given, entry.is_typed, entry.was_passed
    records = [
        [list(each) for each in sorted(records, key=str)[:_MOST_RECORDS]] if records else []
        for records in (entry.records, entry.whole_in)
    ]
    places = [[list(source) for source in entry.sources[:2]], *records]
    return [entry.entity, entry.value, entry.tag, entry.origin, int(entry.own), int(entry.public), *flags, *places]


def from_row(row: Sequence[Any]) -> Entry:
    entity, value, tag, origin, own, public, restored, private, given, typed, passed, sources, records, whole_in = row
    entry = Entry(entity, value, tag, origin, Basis(own), Basis(public), restored, private, given, typed)
    entry.was_passed, entry.sources = passed, [Source(*source) for source in sources]
    entry.records, entry.whole_in = set(map(tuple, records)), set(map(tuple, whole_in))
    return entry


class SessionMemory:
    """One id may serve many people. So a remembered value has no owner until its placeholder or its answer returns."""

    def __init__(self, stored: Mapping[str, Any], *, is_named: bool = True) -> None:
        """A session that the application did not name keeps only the wording of signed turns."""
        self._is_named = is_named
        self._turn: int = stored.get("turn", 0) + 1
        self._values: dict[str, tuple[int, list[Any]]] = {row[2]: (turn, row) for turn, row in stored.get("values", ())}
        """By tag: the turn in which it was first met, and its entry."""
        self.has_values = bool(self._values)
        self.is_full = len(self._values) >= _MOST_VALUES
        self._waiting = sorted(self._values.values(), key=lambda each: -each[0])
        self._seen: dict[str, int] = dict(stored.get("seen", {}))
        """The turn in which each passage first came."""
        self._answers = [Delivered(*answer) for answer in stored.get("answers", ())]
        self._by_digest: dict[str, list[Delivered]] = {}
        self._by_anchor: dict[str, list[Delivered]] = {}
        self._shortest: dict[str, int] = {}
        """The length of each anchor's shortest answer. A shorter text need not be searched for the anchor."""
        for answer in self._answers:
            self._by_digest.setdefault(answer.digest, []).append(answer)
            if answer.length - sum(span[1] - span[0] for span in answer.spans) >= _LEAST_CONTEXT:
                self._by_anchor.setdefault(answer.anchor, []).append(answer)
                self._shortest[answer.anchor] = min(answer.length, self._shortest.get(answer.anchor, answer.length))
        self._wordings: dict[str, list[Any]] = dict(stored.get("wordings", {}))
        self._calls: dict[str, list[str]] = dict(stored.get("calls", {}))
        self.has_returns = bool(self._values or self._answers)
        self._so_far = hashlib.sha256()

    def reach(self, digest: bytes, *, is_models: bool) -> list[tuple[str, str, str]]:
        """The values to search for from this passage on: those that were met before it first came."""
        if not is_models:
            self._so_far.update(digest)
        if not self._is_named:
            return []
        name = digest[:6].hex()
        turn = self._seen[name] = self._seen.pop(name, self._turn)
        due = []
        while self._waiting and self._waiting[-1][0] < turn:
            entity, value, tag, *_ = self._waiting.pop()[1]
            due.append((entity, value, tag))
        return due

    def entry(self, tag: str) -> Entry | None:
        return from_row(self._values[tag][1]) if tag in self._values else None

    def shown_in_part(self) -> list[Entry]:
        tags = {span[3] for answer in self._answers for span in answer.spans if not span[4]}
        return [entry for tag in sorted(tags) if (entry := self.entry(tag))]

    def spans_in(self, text: str, *, is_answer: bool) -> list[ValueSpan]:
        """Of the delivered texts that have come back: as an earlier answer, or inside a summary or a transcript."""
        if not self._answers:
            return []
        if is_answer and (same := self._by_digest.get(digest_of(text.strip()))):
            return self._placed(same, len(text) - len(text.lstrip()))
        spans: list[ValueSpan] = []
        size = len(text)
        for anchor in [anchor for anchor, shortest in self._shortest.items() if shortest <= size and anchor in text]:
            for start, same in self._returns(text, anchor):
                spans += self._placed(same, start)
        return spans

    def passed_in(self, arguments: str) -> list[str]:
        """The tags of the values that were restored in a call which has come back."""
        return self._calls.get(digest_of(arguments), []) if self._calls else []

    def called(self, arguments: str, tags: Iterable[str]) -> None:
        self._calls[digest_of(arguments)] = list(dict.fromkeys(tags))[:_MOST_PASSED]

    def wording(self, delivered: str) -> tuple[str, Shifts] | None:
        """As the model wrote a text of a signed turn, and how that was changed."""
        name = digest_of(delivered)
        found = self._wordings.get(name + self._after) or self._wordings.get(name)
        return (delivered if found[0] is None else found[0], found[1]) if found else None

    def delivered(self, text: str, spans: Sequence[ValueSpan]) -> None:
        lead, text = len(text) - len(text.lstrip()), text.strip()
        spans = [span._replace(start=span.start - lead, end=span.end - lead) for span in spans[:_MOST_SPANS]]
        answer = Delivered(digest_of(text), len(text), text[spans[0].start : spans[0].end], self._after, spans)
        self._answers = [each for each in self._answers if (each.digest, each.after) != (answer.digest, answer.after)]
        self._answers.append(answer)

    def signed(self, delivered: str, raw: str, shifts: Shifts) -> None:
        name, wording = digest_of(delivered), [None if raw == delivered else raw, [list(shift) for shift in shifts]]
        # The first keeps the plain name, so that a later answer which reads alike changes no earlier turn.
        self._wordings[name if self._wordings.get(name, wording) == wording else name + self._after] = wording

    def stored(self, entries: Iterable[Entry]) -> dict[str, Any] | None:
        values = dict(self._values)
        # The customer's own go last, and so are the last to be dropped.
        for entry in sorted(entries, key=lambda entry: entry.restored)[-_MOST_VALUES:]:
            if not entry.is_secret and len(entry.value) <= _LONGEST_VALUE:
                turn, earlier = values.pop(entry.tag, (self._turn, None))
                # Once it has stood as somebody else's, a bare placeholder must not make it the customer's.
                row = as_row(entry)
                is_disputed = earlier and earlier != row and entry.is_shown and not from_row(earlier).is_shown
                values[entry.tag] = turn, earlier if earlier and is_disputed else row
        answers = _newest(self._answers, [len(answer.spans) for answer in self._answers], _MOST_SPANS)
        sizes = [len(raw or "") + 16 * len(shifts) + 64 for raw, shifts in self._wordings.values()]
        wordings = _newest(list(self._wordings.items()), sizes, _MOST_WORDING)
        if not (values or answers or wordings):
            return None
        return {
            "turn": self._turn,
            "values": [list(each) for each in values.values()][-_MOST_VALUES:],
            "seen": dict(list(self._seen.items())[-_MOST_PASSAGES:] if values else ()),
            "answers": [[*answer[:4], [list(span) for span in answer.spans]] for answer in answers],
            "calls": dict(list(self._calls.items())[-_MOST_CALLS:]),
            "wordings": dict(wordings),
        }

    @property
    def _after(self) -> str:
        return self._so_far.hexdigest()[:8]

    def _returns(self, text: str, anchor: str) -> Iterator[tuple[int, list[Delivered]]]:
        layouts = {
            (answer.spans[0][0], answer.length) for answer in self._by_anchor[anchor] if answer.length <= len(text)
        }
        at = -1
        for _ in range(_MOST_TRIES if layouts else 0):
            if (at := text.find(anchor, at + 1)) < 0:
                return
            for lead, length in layouts:
                if lead <= at and (same := self._by_digest.get(digest_of(text[at - lead : at - lead + length]))):
                    yield at - lead, same

    def _placed(self, same: list[Delivered], start: int) -> list[ValueSpan]:
        """Where answers that read alike disagree, the conversation before them decides, or else nothing does."""
        chosen = [answer for answer in same if answer.after == self._after] or same
        spans = [ValueSpan(*span) for span in chosen[0].spans]
        others = [{tuple(span[:4]) for span in answer.spans} for answer in chosen[1:]]
        return [
            span._replace(start=start + span.start, end=start + span.end, tag=span.tag if agreed else "")
            for span in spans
            for agreed in [all(span[:4] in each for each in others)]
        ]


def _newest(items: list[Any], sizes: list[int], room: int) -> list[Any]:
    kept = 0
    while kept < len(items) and (room := room - sizes[-1 - kept]) >= 0:
        kept += 1
    return items[len(items) - kept :]
