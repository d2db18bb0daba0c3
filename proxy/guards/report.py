"""What the guards saw in one request. It holds counts and names from bounded sets, never text."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

BLOCKED, OBSERVED = "blocked", "observed"
"""A guard always says `blocked`. In observe mode the pipeline turns that into `observed`."""


class Metric(NamedTuple):
    """The counter `trseceval_NAME_total`. It has the labels `traffic` and `app` beside its own."""

    name: str
    meaning: str
    labels: tuple[str, ...] = ()
    live_only: bool = False
    """Replay does not count, and there is no `traffic` label."""


class Detection(NamedTuple):
    """Something that a guard found or did. Each goes into the log, replay's evidence and `detections_total`."""

    guard: str
    label: str
    origin: str
    action: str


@dataclass(slots=True)
class GuardReport:
    detections: list[Detection] = field(default_factory=list)
    counts: Counter[tuple[Metric, tuple[str, ...]]] = field(default_factory=Counter)
    log: dict[str, object] = field(default_factory=dict)
    """More keys for the log line. An empty value is left out."""
    flags: list[str] = field(default_factory=list)
    """For the response's `X-Trseceval-Flags`, if set before the answer begins."""

    def count(self, metric: Metric, *labels: str, times: int = 1) -> None:
        self.counts[metric, labels] += times

    def counted(self, metric: Metric) -> dict[tuple[str, ...], int]:
        return {labels: times for (each, labels), times in self.counts.items() if each is metric}
