"""The PromQL that dashboards and recording rules share, so that a panel and an alert cannot disagree."""

from dataclasses import dataclass

SCRAPE_GAP = "1h"
"""A series that was unseen for longer than this is taken for a new one."""
RUN_MEMORY = "7d"
"""How long a scorecard outlives the replica that it was published to."""


def series(name: str, *matchers: str) -> str:
    chosen = ", ".join(filter(None, matchers))
    return f"trseceval_{name}{{{chosen}}}" if chosen else f"trseceval_{name}"


def total(counter: str, window: str, by: str = "") -> str:
    """How much a counter grew in the window.

    `increase()` extrapolates, and it misses whatever a series held when it was first scraped: a new model's first
    tokens, a new pod's first leak. So it serves only across a restart. Otherwise this is the last value less the
    one before the window, or all of the last value for a series that is new.
    """
    last = f"last_over_time({counter}[{window}])"
    before = f"last_over_time({counter}[{SCRAPE_GAP}] offset {window})"
    restarted = f"increase({counter}[{window}]) and resets({counter}[{window}]) > 0"
    return f"sum by ({by}) (({restarted}) or ({last} - {before} >= 0) or {last})"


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
