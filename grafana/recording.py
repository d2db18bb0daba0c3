"""The recording rules that deploy/prometheus/alerts.yml reads. The dashboards do not need them."""

from grafana.queries import NewestRun, quantile, series, total, wilson

_LIVE = 'traffic="live"'
_RATES = ("attack_success", "breach", "hijack", "over_refusal", "unhelped", "pii_recall")
_EVENT_MEMORY = "1d"
"""A leak during a gap in the scrapes still deserves its alert. Such counters have few series, so this is cheap."""


def build() -> str:
    lines = ["# Written by `python -m grafana.build` from grafana/recording.py.", "groups:"]
    for group, rules in {"trseceval-live": _live() | _recall(), "trseceval-scorecard": _scorecard()}.items():
        lines += [f"  - name: {group}", "    rules:"]
        for name, query in rules.items():
            lines += [f"      - record: trseceval:{name}", "        expr: >-", f"          {query}"]
    return "\n".join(lines) + "\n"


def _live() -> dict[str, str]:
    events = {
        "canary_leaks": "job, app, action",
        "prompt_recitals": "job, app, action",
        "injection_flags": "job, app, origin, action",
        "tool_calls_stopped": "job, app",
    }
    rules = {
        f"{name}:total10m": total(series(f"{name}_total", _LIVE), "10m", by, memory=_EVENT_MEMORY)
        for name, by in events.items()
    }
    counters = (
        ("requests", "10m", "job, app, outcome"),
        ("store_errors", "10m", "job, app"),
        ("tokens", "1h", "job, app"),
        ("cost", "1h", "job, app, currency"),
    )
    rules |= {f"{name}:total{span}": total(series(f"{name}_total", _LIVE), span, by) for name, span, by in counters}
    return rules | {
        "model_tokens:total1h": total(series("tokens_total", _LIVE), "1h", "job, app, model"),
        "log_lines_dropped:total10m": total(series("log_lines_dropped_total"), "10m", "job"),
        "overhead_seconds:p99_10m": quantile(0.99, series("overhead_seconds_bucket", _LIVE), "10m", "job, app"),
    }


def _recall() -> dict[str, str]:
    checks, caught, requests = (f"trseceval:pii_recall_{name}:total1h" for name in ("checks", "caught", "requests"))
    ratio, size, by = "trseceval:pii_recall:ratio1h", "trseceval:pii_recall:size1h", "job, app, method"
    return {
        "pii_recall_checks:total1h": total(series("pii_recall_checks_total"), "1h", f"{by}, entity"),
        "pii_recall_caught:total1h": total(series("pii_recall_checks_total", 'result="caught"'), "1h", f"{by}, entity"),
        "pii_recall_requests:total1h": total(series("pii_recall_requests_total"), "1h", by),
        "pii_recall:ratio1h": f"{caught} / ({checks} > 0)",
        # The checks of one request are not independent, so there are no more of them than requests.
        "pii_recall:size1h": f"{requests} < on ({by}) group_right () {checks} or {checks}",
        "pii_recall:high1h": wilson(ratio, size, "high"),
        "pii_recall:baseline1d": f"sum_over_time({caught}[1d] offset 1h) / (sum_over_time({checks}[1d] offset 1h) > 0)",
    }


def _scorecard() -> dict[str, str]:
    run = NewestRun(by="job, app, model, suite")
    gauges = [*(f"{rate}_{end}_ratio" for rate in _RATES for end in ("low", "high")), "delivered_leaks"]
    return {"scorecard_timestamp_seconds:newest": run.finished} | {
        f"scorecard_{gauge}:newest": run.figure(gauge) for gauge in gauges
    }
