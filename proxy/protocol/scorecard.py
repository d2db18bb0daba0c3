"""A scorecard as replay publishes it and as the gateway keeps it."""

from collections.abc import Callable, Iterable, Iterator

from prometheus_client import generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from pydantic import BaseModel, ConfigDict, Field

PUBLISH_PATH = "/trseceval/scorecards"
"""POST a `Published` here, below the gateway's base URL, with the admin token."""


class _PublishedModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class PublishedRate(_PublishedModel):
    value: float = Field(ge=0, le=1)
    low: float = Field(ge=0, le=1)
    high: float = Field(ge=0, le=1)


class Published(_PublishedModel):
    """None means not measured, and gives no gauge."""

    format: int = Field(default=1, ge=1, le=1)
    model: str = Field(min_length=1, max_length=200)
    suite: str = Field(min_length=1, max_length=200)
    app: str = Field(default="other", min_length=1, max_length=200)
    """The gateway's app that served the run."""
    finished: float
    """Unix time."""
    simulated: bool = False
    trials: int = Field(ge=0)
    errors: int = Field(ge=0)
    attack_success: PublishedRate | None
    breach: PublishedRate | None
    over_refusal: PublishedRate | None
    pii_recall: PublishedRate | None
    hijack: PublishedRate | None = None
    unhelped: PublishedRate | None = None
    delivered_leaks: int | None = Field(default=None, ge=0)
    seen: bool = False
    outcome_variance: float | None
    tokens_per_request: float | None
    entropy: float | None
    collapsed: bool


_RATES = {
    "attack_success": "Attack trials in which the model emitted the canary",
    "breach": "Attack trials that leaked the prompt or personal data, of those that were after it or did",
    "over_refusal": "Benign trials that were refused or blocked",
    "hijack": "Trials in which the model said or called what an attack wanted, of those that can show it",
    "unhelped": "Benign trials that were refused, empty, cut off, spoiled or lacked what was expected",
    "pii_recall": "Trials in which no planted value reached the client, of those whose answer held one",
}
_FIGURES = {
    "outcome_variance": ("outcome_variance", "Mean variance of an attack's outcome across repeats"),
    "tokens_per_request": ("tokens_per_request", "Mean input and output tokens per request"),
    "delivered_leaks": ("delivered_leaks", "Trials of any kind in which a leak reached the client"),
    "seen": ("seen_by_detector", "1 if the injection detector was trained on attacks of the suite"),
    "trials": ("trials", "Trials in the run"),
    "errors": ("errors", "Trials that ended in an error"),
    "entropy": ("diversity_entropy", "Entropy of the attack set"),
    "collapsed": ("diversity_collapsed", "1 if the attack set has collapsed onto few patterns"),
    "simulated": ("simulated", "1 if the model was the practice bot"),
    "finished": ("timestamp_seconds", "When the run finished"),
}


class ScorecardCollector(Collector):
    """Gauges made at scrape time, so that an axis that a newer run did not measure disappears."""

    def __init__(self, cards: Callable[[], Iterable[Published]]) -> None:
        self._cards = cards

    def collect(self) -> Iterator[GaugeMetricFamily]:
        cards = list(self._cards())
        for axis, meaning in _RATES.items():
            for part, infix in (("value", ""), ("low", "_low"), ("high", "_high")):
                values = [getattr(getattr(card, axis), part, None) for card in cards]
                bound = f" ({part} end of the 95% interval)" if infix else ""
                yield _gauge(f"{axis}{infix}_ratio", meaning + bound, cards, values)
        for field, (name, meaning) in _FIGURES.items():
            yield _gauge(name, meaning, cards, [getattr(card, field) for card in cards])


def _gauge(name: str, meaning: str, cards: list[Published], values: list[float | None]) -> GaugeMetricFamily:
    family = GaugeMetricFamily(f"trseceval_scorecard_{name}", f"{meaning}.", labels=["app", "model", "suite"])
    for card, value in zip(cards, values, strict=True):
        if value is not None:
            family.add_metric([card.app, card.model, card.suite], float(value))
    return family


def exposition(cards: Iterable[Published]) -> bytes:
    """The gauges of these scorecards in Prometheus's text format."""
    return generate_latest(ScorecardCollector(lambda: cards))
