"""What the lines of a period add up to, by app and upstream."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime

from eval.audit.lines import LogLine
from eval.scoring.estimates import wilson

MOST_KEYS = 1000
"""Keys that are passed through may be one for each end user, so no more than this are told apart."""
FATES = ("masked", "unrecorded", "counted", "public", "observed", "refused")
"""What became of a value that was found in a request."""
UNMASKED = ("counted", "public", "observed")


@dataclass(slots=True)
class Period:
    first: datetime
    last: datetime
    requests: int = 0

    def add(self, time: datetime) -> None:
        self.first, self.last = min(self.first, time), max(self.last, time)
        self.requests += 1


@dataclass(slots=True)
class RecallCount:
    caught: int = 0
    checks: int = 0
    requests: int = 0

    @property
    def value(self) -> float:
        return self.caught / self.checks

    @property
    def interval(self) -> tuple[float, float]:
        """One writer's values are missed together, so a request counts once, however many checks it gave."""
        half = 0.5 / self.requests  # Without this continuity correction, one miss in fifteen would rule out 99%.
        return wilson(max(self.value - half, 0), self.requests)[0], wilson(min(self.value + half, 1), self.requests)[1]


@dataclass(slots=True)
class Flow:
    """The live traffic of one app to one upstream."""

    outcomes: Counter[str] = field(default_factory=Counter)
    keys: set[str] = field(default_factory=set)
    values: Counter[tuple[str, str]] = field(default_factory=Counter)
    """By entity and one of `FATES`."""
    in_answers: Counter[str] = field(default_factory=Counter)
    unread: Counter[str] = field(default_factory=Counter)
    """Requests and attachments that went upstream without being scanned, by cause."""
    refused_files: Counter[str] = field(default_factory=Counter)
    stopped: Counter[str] = field(default_factory=Counter)
    would_stop: Counter[str] = field(default_factory=Counter)
    leaks: Counter[str] = field(default_factory=Counter)
    """Those that reached a client."""
    events: Counter[str] = field(default_factory=Counter)
    policies: dict[tuple[str | None, str], Period] = field(default_factory=dict)
    """By hash and mode."""
    recall: defaultdict[tuple[str, str], RecallCount] = field(default_factory=lambda: defaultdict(RecallCount))
    """By method and entity. The entity `""` is all of them."""

    @property
    def entities(self) -> list[str]:
        """The commonest first."""
        found = Counter(self.in_answers)
        for (entity, _), times in self.values.items():
            found[entity] += times
        return sorted(+found, key=lambda entity: (-found[entity], entity))

    @property
    def fates(self) -> set[str]:
        return {fate for _, fate in +self.values}

    def fate(self, *fates: str) -> int:
        return sum(times for (_, fate), times in self.values.items() if fate in fates)

    def add(self, line: LogLine) -> None:
        self.outcomes[line.outcome] += 1
        if line.key_id and len(self.keys) <= MOST_KEYS:
            self.keys.add(line.key_id)
        if line.policy or line.is_old:
            self.policies.setdefault((line.policy, line.mode), Period(line.time, line.time)).add(line.time)
        self._add_values(line)
        self._add_unread(line)
        self._add_stops(line)
        self._add_recall(line)

    def _add_values(self, line: LogLine) -> None:
        fate = _fate(line)
        for labels, times in line.pii.items():
            entity = labels.rpartition(".")[2]
            if labels.startswith("request."):
                self.values[entity, fate] += times
            else:
                self.in_answers[entity] += times
        for labels, times in line.pii_unmasked.items() if fate == "masked" else ():
            why, _, entity = labels.partition(".")
            self.values[entity, "masked"] -= times
            self.values[entity, "public" if why == "public" else "counted"] += times

    def _add_unread(self, line: LogLine) -> None:
        for cause, times in line.attachments.items():
            if cause != "read":
                (self.unread if line.was_sent else self.refused_files)[cause] += times
        if line.outcome == "relayed":
            self.unread["relayed"] += 1
        elif line.was_sent and line.unscanned:
            self.unread["embeddings"] += 1
        elif line.was_sent and line.session is None and line.outcome != "ok":
            self.unread["relayed_failed"] += 1

    def _add_stops(self, line: LogLine) -> None:
        observing = line.mode == "observe"
        if line.blocked:
            (self.would_stop if observing else self.stopped)[line.blocked] += 1
        if line.canary_leak and observing:
            self.leaks["canary"] += 1
        if line.recital and (observing or line.recital_released or not line.blocked):
            self.leaks["recital"] += 1
        for labels, times in line.detections.items():
            match labels.split("."):
                case ["injection", _, origin, _]:
                    self.events[f"injection_{origin}"] += times
                case ["links", _, _, action]:
                    self.events[f"link_{action}"] += times
                case ["abuse", "lock", _, action]:
                    self.events[f"lock_{action}"] += times

    def _add_recall(self, line: LogLine) -> None:
        touched = set()
        for labels, times in line.recall.items():
            match labels.split("."):
                case [method, entity, result] if times:
                    for key in ((method, entity), (method, "")):
                        self.recall[key].checks += times
                        self.recall[key].caught += times if result == "caught" else 0
                        touched.add(key)
        for key in touched:
            self.recall[key].requests += 1


def _fate(line: LogLine) -> str:
    if not line.was_sent:
        return "refused"
    return "observed" if line.mode == "observe" else "unrecorded" if line.is_old else "masked"


@dataclass(slots=True)
class Audit:
    since: datetime | None = None
    until: datetime | None = None
    """The first moment after the period."""
    period: Period | None = None
    """From the first live request to the last."""
    flows: defaultdict[tuple[str, str], Flow] = field(default_factory=lambda: defaultdict(Flow))
    """By app and upstream. The upstream is empty where the line names none."""
    observed: int = 0
    old: int = 0
    replayed: int = 0
    outside: int = 0

    def add(self, lines: Iterable[LogLine]) -> None:
        for line in lines:
            if (self.since and line.time < self.since) or (self.until and line.time >= self.until):
                self.outside += 1
            elif line.traffic == "replay":
                self.replayed += 1
            else:
                self.period = self.period or Period(line.time, line.time)
                self.period.add(line.time)
                self.observed += line.mode == "observe" and line.was_sent
                self.old += line.is_old
                self.flows[line.app, line.upstream or ""].add(line)

    def headline(self, *flows: Flow) -> dict[str, int]:
        """Of some flows, or of all."""
        chosen = flows or self.flows.values()
        return {
            "requests": sum(flow.outcomes.total() for flow in chosen),
            "masked": sum(flow.fate("masked") for flow in chosen),
            "unmasked": sum(flow.fate(*UNMASKED) for flow in chosen),
            "unread": sum(flow.unread.total() for flow in chosen),
            "stopped": sum(flow.stopped.total() for flow in chosen),
            "leaks": sum(flow.leaks.total() for flow in chosen),
        }
