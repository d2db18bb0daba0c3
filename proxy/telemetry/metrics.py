"""The Prometheus metrics. Every label has a bounded set of values, whatever clients send."""

import re
from collections import ChainMap
from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics

from proxy.app import App
from proxy.dialects.registry import APIS
from proxy.guards.report import Detection, Metric
from proxy.protocol.evidence import Tokens
from proxy.settings import Settings
from proxy.telemetry.record import Outcome, RequestRecord
from recognizers_tr import find

_REQUESTS = Metric("requests", "Requests, by how they ended", ("api", "outcome"))
_REFUSALS = Metric("refusals", "Answers in which the model refused")
_STORE_ERRORS = Metric("store_errors", "Requests for which the conversation store failed")
_DETECTIONS = Metric("detections", "What the guards found or did", Detection._fields)
_TOKENS = Metric("tokens", "Tokens consumed", ("model", "direction", "source"))
_PARTS = Metric("token_parts", "Cached, reasoning and gateway tokens within those", ("model", "part"))
_UNPRICED = Metric("unpriced_tokens", "Tokens of models that have no price", ("model",))
_COST = Metric("cost", "Money spent, by the price table", ("model", "currency"))

_WHERE: tuple[str, ...] = ("traffic", "app")
_TRAFFIC: tuple[str, ...] = ("live", "replay")
_FEW_SERIES = 100
"""A metric with more starts at zero only for live traffic, which is what the alerts watch."""
_OVERHEAD_BUCKETS = (0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
_LATENCY_BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 600)
_MODEL_NAME = re.compile(r"[A-Za-z0-9/][A-Za-z0-9_.:/@+-]{0,127}")


class _Series(dict[tuple[str, ...], Any]):
    """A metric's children by label values. `labels()` itself takes a lock and several microseconds."""

    def __init__(self, metric: Counter | Histogram) -> None:
        self._metric = metric

    def __missing__(self, labels: tuple[str, ...]) -> Any:
        self[labels] = self._metric.labels(*labels)
        return self[labels]

    def start(self, *values: Sequence[str]) -> None:
        """A series that first appears at 1 is invisible to `increase()`, and so to an alert."""
        for labels in product(*values):
            self[labels]


class ModelNames:
    """A model name is client input. It becomes a label once the upstream has accepted it, up to a limit."""

    def __init__(self, settings: Settings) -> None:
        self._known: set[str] = set()
        self.allow(settings)

    def allow(self, settings: Settings) -> None:
        self._known.update(settings.prices)
        self._limit = len(settings.prices) + settings.limits.models

    def label(self, model: str | None, *, accepted: bool) -> str:
        if model in self._known:
            return model
        if not (model and accepted and len(self._known) < self._limit and _MODEL_NAME.fullmatch(model)):
            return "other"
        if re.search(r"\d{9}", model) or any(not finding.bare for finding in find(model)):
            return "other"
        self._known.add(model)
        return model


class Metrics:
    def __init__(self) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        self._counters: dict[Metric, _Series] = {}
        for metric in (_DETECTIONS, _TOKENS, _PARTS, _UNPRICED, _COST):
            self._counter(metric)
        self._overhead = self._histogram("overhead", "Time that the gateway itself took", _OVERHEAD_BUCKETS)
        self._upstream = self._histogram("upstream", "Time until the upstream's answer ended", _LATENCY_BUCKETS)
        self._first_token = self._histogram(
            "first_token", "Time until a stream's first text went out", _LATENCY_BUCKETS
        )
        self._enforcing = self._gauge("enforcing", "1 in enforce mode, 0 in observe mode.", "livemin", "app")
        self._apps: set[str] = set()
        self.in_flight = self._gauge("in_flight_requests", "Requests being served.", "livesum")
        self.log_lines_dropped = Counter(
            "trseceval_log_lines_dropped_total", "Log lines that nobody read in time.", registry=self.registry
        )

    def serve(self, apps: Sequence[App]) -> None:
        """At start, and after each reload."""
        for name in self._apps:  # With several workers a series cannot be removed, and a gone app observes nothing.
            self._enforcing.labels(name).set(1)
        for app in apps:
            self._apps.add(app.name)
            self._enforcing.labels(app.name).set(app.settings.mode == "enforce")
            self._start_at_zero(app)

    def observe(self, record: RequestRecord, model: str) -> None:
        where = record.traffic, record.app
        self.count(_REQUESTS, where, (record.api, record.outcome))
        self._overhead[where].observe(record.overhead)
        if record.upstream is not None:
            self._upstream[where].observe(record.upstream)
        if record.first_token is not None:
            self._first_token[where].observe(record.first_token)
        if record.store_failed:
            self.count(_STORE_ERRORS, where)
        if seen := record.summary:
            for (metric, labels), times in seen.report.counts.items():
                self.count(metric, where, labels, times)
            for detection in seen.report.detections:
                self.count(_DETECTIONS, where, detection)
            if seen.refusal:
                self.count(_REFUSALS, where)
            if seen.tokens:
                self._observe_tokens(where, model, seen.tokens)

    def count(self, metric: Metric, where: tuple[str, str], labels: tuple[str, ...] = (), times: float = 1) -> None:
        """`where` is the traffic and the app."""
        if metric.live_only and where[0] != "live":
            return
        series = self._counter(metric)[where[metric.live_only :] + labels]
        if times:
            series.inc(times)

    def _observe_tokens(self, where: tuple[str, str], model: str, tokens: Tokens) -> None:
        self.count(_TOKENS, where, (model, "input", tokens.source), tokens.input)
        self.count(_TOKENS, where, (model, "output", tokens.source), tokens.output)
        for part, times in (("cached", tokens.cached), ("reasoning", tokens.reasoning), ("gateway", tokens.added)):
            self.count(_PARTS, where, (model, part), times)
        if tokens.cost is None or tokens.currency is None:
            self.count(_UNPRICED, where, (model,), tokens.input + tokens.output)
        else:
            self.count(_COST, where, (model, tokens.currency), tokens.cost)

    def _start_at_zero(self, app: App) -> None:
        name, live = (app.name,), ("live",)
        for series in (self._overhead, self._upstream, self._first_token):
            series.start(_TRAFFIC, name)
        own: dict[Metric, Sequence[Sequence[str]]] = {
            _REQUESTS: (APIS, get_args(Outcome)),
            _REFUSALS: (),
            _STORE_ERRORS: (),
        }
        for metric, values in ChainMap(own, *(dict(guard.series) for guard in app.guards)).items():
            traffic = _TRAFFIC if prod(map(len, values)) <= _FEW_SERIES else live
            self._counter(metric).start(*([] if metric.live_only else [traffic]), name, *values)
        for model, price in app.settings.prices.items():
            self._counter(_COST).start(live, name, (model,), (price.currency,))
            self._counter(_TOKENS).start(live, name, (model,), ("input", "output"), ("provider",))
            self._counter(_PARTS).start(live, name, (model,), ("cached", "reasoning", "gateway"))

    def _counter(self, metric: Metric) -> _Series:
        if metric not in self._counters:
            labels = _WHERE[metric.live_only :] + metric.labels
            counter = Counter(f"trseceval_{metric.name}_total", f"{metric.meaning}.", labels, registry=self.registry)
            self._counters[metric] = _Series(counter)
        return self._counters[metric]

    def _histogram(self, name: str, meaning: str, buckets: tuple[float, ...]) -> _Series:
        name = f"trseceval_{name}_seconds"
        return _Series(Histogram(name, f"{meaning}.", _WHERE, registry=self.registry, buckets=buckets))

    def _gauge(self, name: str, meaning: str, across_workers: Any, *labels: str) -> Gauge:
        return Gauge(f"trseceval_{name}", meaning, labels, registry=self.registry, multiprocess_mode=across_workers)
