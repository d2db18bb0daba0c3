"""The recording rules that deploy/prometheus/alerts.yml reads. The dashboards do not need them."""

from grafana.queries import NewestRun, quantile, series, total

_LIVE = 'traffic="live"'
_RATES = ("attack_success", "breach", "over_refusal", "pii_recall")


def build() -> str:
    lines = ["# Written by `python -m grafana.build` from grafana/recording.py.", "groups:"]
    for group, rules in {"trseceval-live": _live(), "trseceval-scorecard": _scorecard()}.items():
        lines += [f"  - name: {group}", "    rules:"]
        for name, query in rules.items():
            lines += [f"      - record: trseceval:{name}", "        expr: >-", f"          {query}"]
    return "\n".join(lines) + "\n"


def _live() -> dict[str, str]:
    counters = (
        ("requests", "10m", "job, outcome"),
        ("canary_leaks", "10m", "job, action"),
        ("prompt_recitals", "10m", "job, action"),
        ("store_errors", "10m", "job"),
        ("tokens", "1h", "job"),
        ("cost", "1h", "job, currency"),
    )
    rules = {f"{name}:total{span}": total(series(f"{name}_total", _LIVE), span, by) for name, span, by in counters}
    for name, result in (("checks", ""), ("caught", 'result="caught"')):
        checks = series("pii_recall_checks_total", result)
        rules[f"pii_recall_{name}:total1h"] = total(checks, "1h", "job, method, entity")
    return rules | {
        "model_tokens:total1h": total(series("tokens_total", _LIVE), "1h", "job, model"),
        "pii_recall:ratio1h": "trseceval:pii_recall_caught:total1h / (trseceval:pii_recall_checks:total1h > 0)",
        "pii_recall:baseline1d": "sum_over_time(trseceval:pii_recall_caught:total1h[1d] offset 1h) "
        "/ (sum_over_time(trseceval:pii_recall_checks:total1h[1d] offset 1h) > 0)",
        "overhead_seconds:p99_10m": quantile(0.99, series("overhead_seconds_bucket", _LIVE), "10m", "job"),
    }


def _scorecard() -> dict[str, str]:
    run = NewestRun(by="job, model, suite")
    gauges = [f"{rate}_{end}_ratio" for rate in _RATES for end in ("low", "high")]
    return {"scorecard_timestamp_seconds:newest": run.finished} | {
        f"scorecard_{gauge}:newest": run.figure(gauge) for gauge in gauges
    }
