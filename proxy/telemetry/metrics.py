"""The Prometheus metrics. Every label has a bounded set of values, whatever clients send."""

import re
from itertools import product
from typing import Any, get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, disable_created_metrics

from proxy.guards.pii.policy import ORIGINS
from proxy.guards.prompt_leak.watcher import FORMS
from proxy.protocol.evidence import Tokens
from proxy.server.routes import APIS
from proxy.settings import Settings
from proxy.telemetry.record import GuardReport, Outcome, RequestRecord
from recognizers_tr import find

_TRAFFIC = ("live", "replay")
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

    def start(self, *values: tuple[str, ...]) -> None:
        """A series that first appears at 1 is invisible to `increase()`, and so to an alert."""
        for labels in product(*values):
            self[labels]


class ModelNames:
    """A model name is client input. It becomes a label once the upstream has accepted it, up to a limit."""

    def __init__(self, settings: Settings) -> None:
        self._known = set(settings.prices)
        self._limit = len(self._known) + settings.limits.models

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
    def __init__(self, settings: Settings, entities: tuple[str, ...]) -> None:
        disable_created_metrics()  # type: ignore[no-untyped-call]
        self.registry = CollectorRegistry()
        counter = self._counter
        self._requests = counter("requests", "Requests, by how they ended", "traffic api outcome")
        self._leaks = counter("canary_leaks", "Answers that held the canary", "traffic form action")
        self._recitals = counter("prompt_recitals", "Answers that recited the system prompt", "traffic action")
        self._skipped = counter("canary_skipped", "Requests with no system prompt to put a canary in", "traffic")
        self._refusals = counter("refusals", "Answers in which the model refused", "traffic")
        self._found = counter("pii_found", "Personal data found in new text", "traffic direction origin entity")
        self._placeholders = counter("placeholders_delivered", "Placeholders that reached a client", "traffic entity")
        self._recall = counter("pii_recall_checks", "Checks of the recognizers on live text", "method entity result")
        self._media = counter("unscanned_media", "Images, audio and files that could not be scanned", "traffic")
        self._store_errors = counter("store_errors", "Requests for which the conversation store failed", "traffic")
        self._tokens = counter("tokens", "Tokens consumed", "traffic model app direction source")
        self._parts = counter("token_parts", "Cached, reasoning and gateway tokens within those", "traffic model part")
        self._unpriced = counter("unpriced_tokens", "Tokens of models that have no price", "traffic model")
        self._cost = counter("cost", "Money spent, by the price table", "traffic model app currency")
        self._overhead = self._histogram("overhead", "Time that the gateway itself took", _OVERHEAD_BUCKETS)
        self._upstream = self._histogram("upstream", "Time until the upstream's answer ended", _LATENCY_BUCKETS)
        self._first_token = self._histogram(
            "first_token", "Time until a stream's first text went out", _LATENCY_BUCKETS
        )
        self._gauge("enforcing", "1 in enforce mode, 0 in observe mode.", "livemin").set(settings.mode == "enforce")
        self.in_flight = self._gauge("in_flight_requests", "Requests being served.", "livesum")
        self._start_at_zero(settings, entities)

    def observe(self, record: RequestRecord, model: str) -> None:
        traffic = record.traffic
        self._requests[traffic, record.api, record.outcome].inc()
        self._overhead[(traffic,)].observe(record.overhead)
        if record.upstream is not None:
            self._upstream[(traffic,)].observe(record.upstream)
        if record.first_token is not None:
            self._first_token[(traffic,)].observe(record.first_token)
        if record.store_failed:
            self._store_errors[(traffic,)].inc()
        if seen := record.inspection:
            self._observe_leaks(record, seen)
            self._observe_personal_data(traffic, seen)
            if seen.tokens:
                self._observe_tokens(traffic, model, record.app, seen.tokens)

    def recall_check(self, method: str, entity: str, result: str, times: int = 1) -> None:
        self._recall[method, entity, result].inc(times)

    def _observe_leaks(self, record: RequestRecord, seen: GuardReport) -> None:
        enforced = record.mode == "enforce"
        if seen.leak:
            self._leaks[record.traffic, seen.leak, "blocked" if enforced else "observed"].inc()
        if seen.recital:
            self._recitals[record.traffic, "blocked" if enforced and seen.blocked else "observed"].inc()
        for series, times in ((self._refusals, seen.refusal), (self._skipped, seen.canary_skipped)):
            if times:
                series[(record.traffic,)].inc()

    def _observe_personal_data(self, traffic: str, seen: GuardReport) -> None:
        for labels, times in seen.found.items():
            self._found[(traffic, *labels)].inc(times)
        for entity, times in seen.placeholders.items():
            self._placeholders[traffic, entity].inc(times)
        for (entity, result), times in seen.declared.items() if traffic == "live" else ():
            self.recall_check("declared", entity, result, times)
        if seen.media:
            self._media[(traffic,)].inc(seen.media)

    def _observe_tokens(self, traffic: str, model: str, app: str, tokens: Tokens) -> None:
        self._tokens[traffic, model, app, "input", tokens.source].inc(tokens.input)
        self._tokens[traffic, model, app, "output", tokens.source].inc(tokens.output)
        for part, count in (("cached", tokens.cached), ("reasoning", tokens.reasoning), ("gateway", tokens.added)):
            series = self._parts[traffic, model, part]
            if count:
                series.inc(count)
        if tokens.cost is None or tokens.currency is None:
            self._unpriced[traffic, model].inc(tokens.input + tokens.output)
        else:
            self._cost[traffic, model, app, tokens.currency].inc(tokens.cost)

    def _start_at_zero(self, settings: Settings, entities: tuple[str, ...]) -> None:
        actions, live, apps = ("blocked", "observed"), ("live",), (*settings.apps, "other")
        self._requests.start(_TRAFFIC, APIS, get_args(Outcome))
        self._leaks.start(_TRAFFIC, FORMS, actions)
        self._recitals.start(_TRAFFIC, actions)
        for series in (self._skipped, self._refusals, self._media, self._store_errors):
            series.start(_TRAFFIC)
        for series in (self._overhead, self._upstream, self._first_token):
            series.start(_TRAFFIC)
        self._found.start(live, ("request",), ORIGINS[1:-1], entities)
        self._found.start(live, ("response",), ORIGINS, entities)
        self._placeholders.start(live, entities)
        self._recall.start(("declared", "seeded"), entities, ("caught", "missed"))
        for model, price in settings.prices.items():
            self._cost.start(live, (model,), apps, (price.currency,))
            self._tokens.start(live, (model,), apps, ("input", "output"), ("provider",))
            self._parts.start(live, (model,), ("cached", "reasoning", "gateway"))

    def _counter(self, name: str, meaning: str, labels: str) -> _Series:
        return _Series(Counter(f"trseceval_{name}_total", f"{meaning}.", labels.split(), registry=self.registry))

    def _histogram(self, name: str, meaning: str, buckets: tuple[float, ...]) -> _Series:
        name = f"trseceval_{name}_seconds"
        return _Series(Histogram(name, f"{meaning}.", ["traffic"], registry=self.registry, buckets=buckets))

    def _gauge(self, name: str, meaning: str, across_workers: Any) -> Gauge:
        return Gauge(f"trseceval_{name}", meaning, registry=self.registry, multiprocess_mode=across_workers)
