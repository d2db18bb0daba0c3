"""The PromQL that dashboards and recording rules share, so that a panel and an alert cannot disagree."""

from dataclasses import dataclass
from typing import Literal

_Z = 1.96
SCRAPE_GAP = 3600
"""Seconds. What a replica counted in a longer gap between scrapes is put into no window."""
RUN_MEMORY = "7d"
"""How long a scorecard outlives the replica that it was published to."""


def series(name: str, *matchers: str) -> str:
    chosen = ", ".join(filter(None, matchers))
    return f"trseceval_{name}{{{chosen}}}" if chosen else f"trseceval_{name}"


def total(counter: str, window: str, by: str = "", *, job: str = "", memory: str = f"{SCRAPE_GAP}s") -> str:
    """How much a counter grew in the window.

    `increase()` extrapolates, and it misses whatever a series held when it was first scraped: a new model's first
    tokens, a new pod's first leak. So it serves only across a restart. Otherwise this is the last value less the
    one that `memory` finds before the window, or all of the last value for a series that is new. A replica that
    is first seen after running for long has no new series: it is back from a gap.
    """
    last = f"last_over_time({counter}[{window}])"
    before = f"last_over_time({counter}[{memory}] offset {window})"
    restarted = f"increase({counter}[{window}]) and resets({counter}[{window}]) > 0"
    uptime = series("uptime_seconds", job)
    seen_before = f"last_over_time({uptime}[{SCRAPE_GAP}s] offset {window})"
    is_back = f"min_over_time({uptime}[{window}]) > {SCRAPE_GAP} unless {seen_before}"
    since_back = f"{last} - min_over_time({counter}[{window}]) and on (job, instance) ({is_back})"
    return f"sum by ({by}) (({restarted}) or ({last} - {before} >= 0) or ({since_back}) or {last})"


def wilson(rate: str, size: str, end: Literal["low", "high"]) -> str:
    """One end of the 95% Wilson interval, with the continuity correction."""
    sign = "-" if end == "low" else "+"
    rate = f"clamp(({rate}) {sign} 0.5 / ({size}), 0, 1)"
    hits = f"{rate} * ({size})"
    reach = f"{_Z} * sqrt({hits} * (1 - {rate}) + {_Z**2 / 4:.4f})"
    return f"clamp(({hits} + {_Z**2 / 2:.4f} {sign} {reach}) / (({size}) + {_Z**2:.4f}), 0, 1)"


def share(part: str, whole: str) -> str:
    """No result where the whole is zero, rather than NaN."""
    return f"{part} / ({whole} > 0)"


def quantile(level: float, buckets: str, window: str, by: str = "") -> str:
    """The comparison drops the NaN of a window without requests."""
    return f"histogram_quantile({level}, sum by ({by + ', ' if by else ''}le) (rate({buckets}[{window}]))) >= 0"


@dataclass(frozen=True, slots=True)
class NewestRun:
    """The newest scorecard of each model and suite, whichever replica holds it or held it."""

    matchers: str = ""
    by: str = "model, suite"

    @property
    def finished(self) -> str:
        return f"max by ({self.by}) (max_over_time({self._gauge('timestamp_seconds')}[{RUN_MEMORY}]))"

    def figure(self, name: str) -> str:
        """No result if that run did not measure it: an older run's value must not stand in."""
        gauge = self._gauge(name)
        its_run = f"({self._gauge('timestamp_seconds')} and {gauge})"
        its_last_run = f"({its_run} or max_over_time({its_run}[{RUN_MEMORY}:1m]))"
        is_newest = f"{its_last_run} == on ({self.by}) group_left () {self.finished}"
        return f"max by ({self.by}) (last_over_time({gauge}[{RUN_MEMORY}]) and ({is_newest}))"

    def _gauge(self, name: str) -> str:
        return series(f"scorecard_{name}", self.matchers)
