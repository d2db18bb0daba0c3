"""What the panels show across restarts, missed scrapes and replaced pods."""

import pytest

from eval.audit.totals import RecallCount
from tests.deploy import boards
from tests.deploy.history import card, check, live, series

RUN = '{model="m", suite="s"}'


@pytest.mark.parametrize(
    ("values", "total"),
    [
        pytest.param("100+1x30", 10, id="steady"),
        pytest.param("_x25 7x5", 7, id="first seen above zero"),
        pytest.param("100x15 _x10 103x4", 3, id="scrapes missed at the range's start"),
        pytest.param("100x22 104 stale", 4, id="pod gone"),
        pytest.param("100x19 _ _ 2x8", 2, id="restarted just before the range"),
    ],
)
def test_a_total_is_what_the_counter_grew_by(tmp_path, values, total):
    query = boards.query("Cost", "Unpriced tokens", job="j", window="10m")
    check(tmp_path, {live("unpriced_tokens_total"): values}, [("30m", query, {"{}": total})], step="1m")


@pytest.mark.parametrize(("uptime", "total"), [("90000+60x30", 5), ("60+60x30", 1005)])
def test_a_replica_that_is_back_from_a_long_gap_is_told_from_a_new_one(tmp_path, uptime, total):
    query = boards.query("Cost", "Unpriced tokens", job="j", window="10m")
    history = {live("unpriced_tokens_total"): "_x25 1000+1x5", series("uptime_seconds"): f"_x25 {uptime}"}
    check(tmp_path, history, [("30m", query, {"{}": total})], step="1m")


@pytest.mark.parametrize(("caught", "missed", "requests"), [(90, 10, 40), (7, 0, 7), (0, 3, 1)])
def test_the_interval_of_recall_is_the_audits(tmp_path, caught, missed, requests):
    history = {series("pii_recall_requests_total", method="extracted"): f"0 {requests}"} | {
        series("pii_recall_checks_total", method="extracted", result=result): f"0 {count}"
        for result, count in (("caught", caught), ("missed", missed))
    }
    ends = zip(("low", "high"), RecallCount(caught, caught + missed, requests).interval, strict=True)
    errors = [f"abs({boards.query('Recall, extracted', f'95% {end}', job='j')} - {value})" for end, value in ends]
    check(tmp_path, history, [("1m", f"{error} < bool 0.0001", {"{}": 1}) for error in errors], step="1m")


def test_a_total_spans_a_restart(tmp_path):
    query = boards.query("Cost", "Unpriced tokens", job="j", window="10m")
    history = {live("unpriced_tokens_total"): "100x22 140 140 0 60x4"}
    # Extrapolation may add a step's worth.
    check(tmp_path, history, [("30m", f"floor(({query}) / 20)", {"{}": 5})], step="1m")


def test_observe_mode_shows_while_any_replica_has_it_and_for_the_rest_of_the_range(tmp_path):
    history = {series("enforcing"): "1x30", series("enforcing", "b"): "0x9 1x20"}
    query = boards.query("Mode", "Mode", job="j", window="10m")
    check(tmp_path, history, [(at, query, {"{}": n}) for n, at in enumerate(("5m", "15m", "25m"))], step="1m")


def test_a_scorecard_outlives_its_pod_and_an_older_one_does_not_return(tmp_path):
    history = {
        card("timestamp_seconds"): "0x600",
        card("attack_success_ratio"): "0.01x600",
        card("timestamp_seconds", "b"): "_x10 3000x5 stale",
        card("attack_success_ratio", "b"): "_x10 0.4x5 stale",
    }
    query = boards.query("Attack success", "Attack success", job="j")
    age = boards.query("Age of the run", "Age", job="j")
    expected = [("30m", query, {RUN: 0.01}), ("2d", query, {RUN: 0.4}), ("2d", age, {RUN: 2 * 86400 - 3000})]
    check(tmp_path, history, expected, step="5m")


def test_an_axis_that_the_newest_run_did_not_measure_stays_empty_after_its_pod_has_gone(tmp_path):
    history = {card("timestamp_seconds"): "0x9 3000x9 stale", card("pii_recall_ratio"): "1x9 stale"}
    query = boards.query("PII recall", "PII recall", job="j")
    check(tmp_path, history, [("30m", query, {RUN: 1}), ("70m", query, {}), ("5h", query, {})], step="5m")
