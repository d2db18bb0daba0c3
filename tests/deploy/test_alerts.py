"""Each alert fires on its fault, and not on the nearest thing that is no fault. One step is five minutes."""

import re

import pytest

from tests.deploy import boards
from tests.deploy.history import card, check, check_all, live, series

UP = {series("enforcing"): "1x500"}
ALERTS = {rule["alert"].removeprefix("Trseceval"): rule for rule in boards.RULES if "alert" in rule}


def recall(caught, missed, method="extracted", requests=None, app="bank"):
    labels = {"method": method, "entity": "TCKN", "app": app}
    return ({series("pii_recall_requests_total", method=method, app=app): requests} if requests else {}) | {
        series("pii_recall_checks_total", result="caught", **labels): caught,
        series("pii_recall_checks_total", result="missed", **labels): missed,
    }


def requests(**outcomes):
    return {live("requests_total", outcome=outcome, app="bank"): values for outcome, values in outcomes.items()}


def overhead(quick):
    return {
        live("overhead_seconds_bucket", le=le): values
        for le, values in {"0.25": f"0+{quick}x12", "1": "0+100x12", "+Inf": "0+100x12"}.items()
    }


def runs(axis, first, second):
    """Two runs' intervals. The second is published to another pod, which is then replaced."""
    history = {card("timestamp_seconds"): "0x20", card("timestamp_seconds", "b"): "_x2 600 stale"}
    for end, before, after in zip(("low", "high"), first, second, strict=True):
        gauge = f"{axis}_{end}_ratio"
        history |= {card(gauge): f"{before}x20", card(gauge, "b"): f"_x2 {after} stale"}
    return history


def spending(counter, **labels):
    """A fault and two near misses: a daily peak that has been seen before, and a deployment's first day."""
    name = live(counter, **labels)
    return [
        ("26h", {name: "0+1x299 300+9x12"}, {name: "0+9x12 109+1x286 396+9x12"}),
        ("26h", {name: "0+1x299 300+9x12"}, {name: "_x250 0+1x49 50+9x12"}),
    ]


_OLD_RUN = {card("timestamp_seconds"): "0x500", card("timestamp_seconds", model="new"): "100000x500"}
_FRESH_ELSEWHERE = {card("timestamp_seconds"): "0x500", card("timestamp_seconds", app="shop"): "100000x500"}
CASES = {
    "LeakReachedClient": [
        (
            "30m",
            {live("canary_leaks_total", action="observed"): "0x5 1"},
            {series("canary_leaks_total", traffic="replay", action="observed"): "0x5 1"},
        ),
        (  # A leak before a new pod's first scrape, against an old leak and missed scrapes.
            "30m",
            {live("canary_leaks_total", action="observed"): "_x6 1"},
            {live("canary_leaks_total", action="observed"): "1 1 _x4 1"},
        ),
        (  # A leak during three hours without scrapes, against one before them.
            "200m",
            *({live("canary_leaks_total", action="observed"): f"{n} {n} _x37 1 1"} for n in (0, 1)),
        ),
    ],
    "LeakBlocked": [
        ("30m", {live(counter, action="blocked"): "0x5 1"}, {live(counter, action="observed"): "0x5 1"})
        for counter in ("canary_leaks_total", "prompt_recitals_total")
    ],
    "RecitalReleased": [
        (
            "30m",
            {live("prompt_recitals_total", action=action): "0x5 1"},
            {live("prompt_recitals_total", action="blocked"): "0x5 1"},
        )
        for action in ("released", "observed")
    ],
    "RecallFalling": [
        ("4h", recall("0+99x35 3545+80x12", "0+1x35 55+20x12"), recall("0+80x48", "0+20x48")),
        ("4h", recall("0+90x35 3225+75x12", "0+10x35 375+25x12"), recall("0+3.6x35 129+3x12", "0+0.4x35 15+1x12")),
    ],
    "RecallLow": [
        ("1h", recall("0x12", "0+10x12"), recall("0x12", "0+10x12", "seeded")),
        ("1h", recall("0+20x12", "0+20x12"), recall("0+0.9x12", "0+0.6x12")),  # 60% of 18 may be luck.
        ("1h", *(recall("0x12", "0+10x12", "declared", requests) for requests in ("0+5x12", "0x2 1x9"))),
        ("1h", recall("0x12", "0+10x12") | recall("0+500x12", "0x12", app="shop"), recall("0+500x12", "0+10x12")),
    ],
    "SelfTestFailing": [("1h", recall("0x12", "0+10x12", "seeded"), recall("0+99x12", "0+1x12", "seeded"))],
    "RecallUnmeasured": [
        ("1h", *(requests(ok="0+5x12") | recall("0+1x12", "0x12", method) for method in ("seeded", "extracted")))
    ],
    "InjectionInData": [
        (
            "30m",
            {live("injection_flags_total", origin=origin, action="flagged"): "0x5 1"},
            {live("injection_flags_total", origin="user", action="flagged"): "0x5 1"},
        )
        for origin in ("document", "tool")
    ],
    "ToolCallStopped": [("30m", *({live("tool_calls_stopped_total"): values} for values in ("0x5 1", "1x6")))],
    "LogLinesDropped": [("30m", *({series("log_lines_dropped_total"): values} for values in ("0x5 9", "9x6")))],
    "ScorecardLeaked": [
        ("30m", *({card("timestamp_seconds"): "0x9", card("delivered_leaks"): f"{leaks}x9"} for leaks in (1, 0)))
    ],
    "CostSpike": spending("cost_total", currency="TRY"),
    "TokenSpike": spending("tokens_total", model="m"),
    "ScorecardStale": [
        ("38h", UP | {card("timestamp_seconds"): "0x500"}, UP | {card("timestamp_seconds"): "_x300 90000x3 stale"}),
        ("2h", UP, UP | {card("timestamp_seconds"): "0x500"}),
    ],
    "ModelScorecardStale": [
        (
            "38h",
            _OLD_RUN | {live("tokens_total", model="m"): "0+1x500"},
            _OLD_RUN | {live("tokens_total", model="new"): "0+1x500"},
        ),
        (
            "38h",
            _FRESH_ELSEWHERE | {live("tokens_total", model="m", app="other"): "0+1x500"},
            _FRESH_ELSEWHERE | {live("tokens_total", model="m", app="shop"): "0+1x500"},
        ),
    ],
    "ScorecardWorse": [
        *(
            ("30m", runs(axis, (0.0, 0.1), (0.2, 0.4)), runs(axis, (0.0, 0.1), (0.05, 0.4)))
            for axis in ("attack_success", "breach", "over_refusal", "hijack", "unhelped")
        ),
        ("30m", runs("pii_recall", (0.9, 1), (0.5, 0.8)), runs("pii_recall", (0.5, 0.8), (0.9, 1))),
    ],
    "NotScraped": [
        ("30m", {series("enforcing"): "1 1 stale"}, {series("enforcing", "b"): "1 1 stale"} | UP),
        ("30m", {}, UP),
    ],
    "Observing": [("2h", UP | {series("enforcing", "b"): "0x30"}, UP)],
    "RequestsFailing": [
        ("30m", requests(ok="0+90x6", upstream_error="0+10x6"), requests(ok="0+90x6", blocked="0+10x6")),
        ("30m", requests(error="0+10x6"), requests(error="0+1x6")),
    ],
    "StoreFailing": [("30m", {live("store_errors_total"): "0x5 1"}, {live("store_errors_total"): "1x6"})],
    "Slow": [("1h", overhead(quick=90), overhead(quick=100))],
}


def with_its_recordings(*alerts):
    """Days of history through all the rules would take minutes."""
    needed = list(alerts)
    for rule in reversed(boards.RULES):
        if "record" in rule and any(rule["record"] in user["expr"] for user in needed):
            needed.insert(0, rule)
    return needed


@pytest.mark.parametrize("alert", ALERTS)
def test_an_alert_fires_on_its_fault_alone(tmp_path, alert):
    firing = f'group(ALERTS{{alertname="Trseceval{alert}", alertstate="firing"}})'
    cases = [
        case
        for at, fault, near_miss in CASES[alert]
        for case in ((fault, [(at, firing, {"{}": 1})]), (near_miss, [(at, firing, {})]))
    ]
    check_all(tmp_path, cases, step="5m", rules=with_its_recordings(ALERTS[alert]))


def a_busy_day(then):
    """A day of traffic with old incidents. `then` writes what follows, from a counter's value and its step."""
    steady = {
        live("requests_total", outcome="ok"): 100,
        live("tokens_total", model="m"): 1000,
        live("cost_total", currency="TRY"): 10,
        series("pii_recall_checks_total", method="extracted", entity="TCKN", result="caught"): 95,
        series("pii_recall_checks_total", method="extracted", entity="TCKN", result="missed"): 5,
        series("pii_recall_requests_total", method="extracted"): 60,
        series("uptime_seconds"): 300,
    }
    once = [
        *(live(f"{name}_total", action=action) for name in _LEAKS for action in ("blocked", "observed")),
        *(live(f"{name}_total") for name in ("tool_calls_stopped", "store_errors")),
        live("requests_total", outcome="error"),
        live("injection_flags_total", origin="tool"),
        series("log_lines_dropped_total"),
    ]
    history = {name: f"0+{step}x319 {then(320 * step, step)}" for name, step in steady.items()}
    return history | {name: f"5000x319 {then(5000, 0)}" for name in once}


_LEAKS = ("canary_leaks", "prompt_recitals")
_OUTAGES = {
    "restart": lambda value, step: f"0+{step}x60",
    "restart in a gap": lambda value, step: f"_x20 {2 * step}+{step}x40",
    "gap of 75 minutes": lambda value, step: f"_x15 {value + 15 * step}+{step}x45",
    "gap of three hours": lambda value, step: f"_x36 {value + 36 * step}+{step}x24",
}


@pytest.mark.parametrize("outage", _OUTAGES)
def test_a_restart_or_a_gap_in_the_scrapes_fires_nothing(tmp_path, outage):
    """Nothing but NotScraped, which is about the gap itself."""
    live_alerts = [rule for name, rule in ALERTS.items() if "Scorecard" not in name and name != "NotScraped"]
    fired = 'group by (alertname) (count_over_time(ALERTS{alertstate="firing"}[6h]))'
    expected = [("1900m", fired, {}), ("1900m", "count(trseceval:cost:total1h)", {"{}": 1})]
    check(tmp_path, a_busy_day(_OUTAGES[outage]), expected, step="5m", rules=with_its_recordings(*live_alerts))


def test_every_alert_says_what_to_do_and_is_in_the_manual():
    assert all(rule["annotations"]["action"] and rule["labels"]["severity"] for rule in ALERTS.values())
    assert set(re.findall(r"`Trseceval(\w+)`", (boards.ROOT / "docs/metrics.md").read_text())) == set(ALERTS)
