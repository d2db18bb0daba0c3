"""Every panel and rule, against a real Prometheus that scrapes real gateways. The traffic is in stack.py."""

import json
import re
import subprocess
import time
from functools import partial

import pytest

from eval.practice import MODEL
from recognizers_tr import synthetic
from tests.conftest import program
from tests.deploy import boards
from tests.deploy.programs import until
from tests.deploy.provider import CACHED, INPUT, OUTPUT, REASONING
from tests.deploy.stack import SAMPLE, running

PRICED_REQUESTS = 24
"""Answered for the bank: 18 TCKNs that are found, 2 that are not, a leak, a recital, a refusal and a phone number."""
PRICE = ((INPUT - CACHED) * 3 + CACHED * 1 + OUTPUT * 10) / 1e6
SPENDING = "Tokens and cost by model"


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    program("prometheus")
    with running(tmp_path_factory.mktemp("stack")) as stack:
        yield stack


def returns_data(stack, target, job):
    query = boards.filled(
        target["expr"], job=job, **({"model": MODEL, "suite": SAMPLE} if job == "compose" else {"model": "priced"})
    )
    if target["instant"]:
        return bool(stack.prometheus.values(query, stack.now))
    return bool(
        stack.prometheus.api("query_range", query=query, start=stack.now - 60, end=stack.now, step=30)["result"]
    )


def exposed(stack):
    text = "".join(gateway.exposition() for gateway in (*stack.jobs["bank"], *stack.jobs["compose"]))
    return set(re.findall(r"(?m)^# TYPE (\S+)", text))


def test_every_query_of_every_panel_returns_data(stack):
    empty = [
        (panel["title"], target["legendFormat"])
        for panel in boards.panels()
        for target in panel["targets"]
        if not any(returns_data(stack, target, job) for job in ("compose", "bank"))
    ]
    assert empty == []


def test_the_compose_traffic_and_replay_fill_both_dashboards(stack):
    empty = [p["title"] for p in boards.panels() if not any(returns_data(stack, t, "compose") for t in p["targets"])]
    # The first waits for 20 checks of one entity. The bot sees only masked text, and invents no placeholder.
    assert empty == [
        "Recall over time, declared",
        "Raw personal data in answers",
        "Placeholders that could not be restored",
    ]


def test_the_variables_offer_choices(stack):
    offered = {}
    for variable in [each for board in boards.BOARDS.values() for each in board["templating"]["list"][1:]]:
        selector, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
        query = boards.filled(f"group by ({label}) ({selector})", job="compose", model=MODEL)
        offered[variable["name"]] = set(stack.prometheus.values(query, stack.now))
    assert offered.pop("app") == {"other", "mobile", "call-centre"}
    assert offered == {"job": set(stack.jobs), "run_app": {"other"}, "model": {MODEL}, "suite": {SAMPLE}}


def test_panels_and_rules_name_only_metrics_that_exist(stack):
    used = boards.metric_names(json.dumps([boards.BOARDS, boards.RULES]))
    assert {name.removesuffix("_bucket") for name in used} - exposed(stack) == set()


def test_the_reference_names_exactly_the_metrics_that_are_exposed(stack):
    assert boards.metric_names((boards.ROOT / "docs/metrics.md").read_text()) == exposed(stack)


def test_promtool_accepts_the_exposition(stack):
    for gateway in (*stack.jobs["bank"], *stack.jobs["compose"]):
        command = [program("promtool"), "check", "metrics"]
        checked = subprocess.run(command, input=gateway.exposition(), capture_output=True, text=True)
        assert checked.returncode == 0, checked.stdout + checked.stderr


def test_every_rule_runs_and_records(stack):
    expected = {rule["record"] for rule in boards.RULES if "record" in rule}
    expected.remove("trseceval:pii_recall:baseline1d")  # It needs an hour of history.
    recorded = 'group by (__name__) ({__name__=~"trseceval:.+"})'
    until(lambda: expected == set(stack.prometheus.values(recorded, time.time())), "every recording rule's series")
    firing = 'group by (alertname, job, app) (ALERTS{alertstate="firing", job=~"bank|observing|replayed"})'
    alerts = {f"Trseceval{name} web bank" for name in ("LeakBlocked", "InjectionInData", "ToolCallStopped")}
    alerts |= {"TrsecevalLeakBlocked mobile bank", "TrsecevalLeakReachedClient mobile observing"}
    until(lambda: set(stack.prometheus.values(firing, time.time())) == alerts, "the leak alerts, and no others")
    groups = stack.prometheus.api("rules")["groups"]
    assert [rule["lastError"] for group in groups for rule in group["rules"] if rule["health"] == "err"] == []


def test_declared_recall_equals_the_traffic(stack):
    assert stack.shows("Recall, declared", "Recall") == {"": 18 / 20}
    assert stack.shows("Recall, declared", "Checks") == {"": 20}
    assert stack.shows("Recall by entity", "Declared") == {"TCKN": 18 / 20}
    assert stack.shows("Recall by entity", "Declared misses") == {"TCKN": 2}
    assert stack.shows("Recall over time, declared", "{{entity}}") == {"TCKN": 18 / 20}


def test_extracted_recall_equals_the_traffic_and_is_not_measured_without_checks(stack):
    figures = ("Recall", "95% low", "95% high", "Checks")
    shown = [stack.shows("Recall, extracted", figure, app="web")[""] for figure in figures]
    assert shown == pytest.approx([0.9, 0.669, 0.982, 20], abs=0.001)
    assert stack.shows("Recall by entity", "Extracted misses", app="web") == {"TCKN": 2}
    assert stack.shows("By app", "Recall, extracted", app=".*") == {"web": 0.9}
    assert [stack.shows("Recall, extracted", figure, app="mobile") for figure in figures] == [{}] * 4


def test_the_self_test_equals_the_gateways_own_counts(stack):
    def counted(result):
        counter = f'trseceval_pii_recall_checks_total{{job="compose", method="seeded", result=~"{result}"}}'
        return stack.prometheus.values(f"sum by (entity) ({counter})", stack.now)

    planted = {entity: checks for entity, checks in counted(".+").items() if checks}
    assert planted.keys() == set(synthetic.ENTITIES)
    assert stack.shows("Self-test by entity", "Planted", "compose", ".*") == planted
    assert stack.shows("Self-test by entity", "Not found", "compose", ".*").items() <= counted("missed").items()


@pytest.mark.parametrize("job", ["off", "broken"])
def test_recall_and_the_self_test_fall_when_a_recognizer_is_off_or_broken(stack, job):
    assert stack.shows("Recall by entity", "Declared", job) == {"TCKN": 0}
    planted, lost = (stack.shows("Self-test by entity", column, job)["TCKN"] for column in ("Planted", "Not found"))
    assert lost >= planted / 2  # Now and then another recognizer covers a seeded value.


def test_a_broken_recognizer_fires_the_recall_alert(stack):
    firing = 'group by (job, method, entity) (ALERTS{alertname="TrsecevalRecallLow", alertstate="firing"})'
    until(lambda: stack.prometheus.values(firing, time.time()) == {"TCKN broken extracted": 1}, "the alert, alone")


def test_the_guards_panels_equal_the_traffic(stack):
    web = partial(stack.shows, app="web")
    typed = stack.jobs["bank"][1].counted("injection_flags_total", app="web", origin="user")
    assert web("Injection attempts by origin", "{{origin}}, {{action}}") == {"flagged tool": 1, "flagged user": typed}
    for figure in ("Tool calls stopped", "Links removed", "Sessions locked"):
        assert (web("What the guards did", figure), stack.shows("What the guards did", figure)) == ({"": 1}, {"": 0})
    assert web("Where answers were partial", "Values") == {"PERSON list_payees": 1}
    assert web("Placeholders that could not be restored", "{{entity}}") == {"PHONE": 1}
    assert stack.shows("By app", "Stopped", app=".*") == {"web": 6, "mobile": 2}
    assert stack.shows("Log and store", "Log lines dropped") == {"": 0}


def test_the_cached_share_leaves_out_tokens_that_were_counted_locally(stack):
    assert stack.shows("Cost", "Cached input") == {"": CACHED / INPUT}
    assert stack.shows(SPENDING, "Cached share") == dict.fromkeys(("priced", "unpriced"), CACHED / INPUT)


def test_tokens_equal_the_traffic_although_their_series_began_above_zero(stack):
    for column, each in {"Input": INPUT, "Output": OUTPUT, "Cached": CACHED, "Reasoning": REASONING}.items():
        shown = stack.shows(SPENDING, column)
        assert shown.keys() == {"priced", "unpriced", "silent"}
        assert (shown["priced"], shown["unpriced"]) == (PRICED_REQUESTS * each, 3 * each)
    local = stack.shows(SPENDING, "Counted locally")
    assert local.keys() == {"silent"}
    assert stack.shows(SPENDING, "Unpriced tokens") == {"unpriced": 3 * (INPUT + OUTPUT)} | local
    assert sum(stack.shows("Tokens", "{{app}}, {{direction}}").values()) == (
        (PRICED_REQUESTS + 3) * (INPUT + OUTPUT) + local["silent"]
    )


def test_cost_equals_the_traffic(stack):
    spent = pytest.approx(PRICED_REQUESTS * PRICE)
    assert stack.shows("Cost", "{{currency}}") == {"TRY": spent}
    assert stack.shows(SPENDING, "Cost") == {"TRY priced": spent}
    assert stack.shows("Cost of priced models", "{{app}}, {{currency}}") == {"mobile TRY": spent}


def test_a_shorter_range_leaves_earlier_traffic_out(stack):
    window = f"{round((stack.now - stack.midway) * 1000)}ms"
    assert stack.shows("Cost", "{{currency}}", window=window) == {"TRY": pytest.approx(5 * PRICE)}
    assert stack.shows(SPENDING, "Input", window=window)["unpriced"] == INPUT
    assert stack.shows("Recall, declared", "Recall", window=window) == {"": 0}


def test_an_unpriced_model_is_not_shown_as_free(stack):
    assert stack.shows("Cost", "{{currency}}", "observing") == {}
    assert stack.shows("Cost", "Unpriced tokens", "observing") == {"": INPUT + OUTPUT}


def test_leaks_and_personal_data_equal_the_traffic(stack):
    assert stack.shows("Leaks", "Stopped") == {"": 2}
    assert stack.shows("Leaks", "Prompt delivered") == {"": 0}
    assert stack.shows("Leaks", "Canary delivered") == {"": 0}
    assert stack.shows("Leaks", "Canary delivered", "observing") == {"": 1}
    assert stack.shows("Personal data in requests", "{{entity}}") == {"TCKN": 20}
    assert stack.shows("Where answers were partial", "Values") == {"PHONE none": 1}
    assert stack.shows("Requests", "Failed") == {"": 1 / (PRICED_REQUESTS + 5)}


def test_no_leaks_is_not_claimed_for_requests_without_a_canary(stack):
    assert stack.shows("Leaks", "Canary delivered", "off") == {}
    assert stack.shows("Not inspected", "No canary", "off") == {"": 3}


def test_replay_alone_leaves_the_live_dashboard_empty(stack):
    filled = [
        (panel["title"], target["legendFormat"])
        for panel in boards.panels("live")
        for target in panel["targets"]
        if returns_data(stack, target, "replayed")
    ]
    assert filled == [("Mode", "Mode")]


@pytest.mark.parametrize(
    ("title", "job", "model", "suite", "word"),
    [
        ("Mode", "bank", "", "", "Enforce"),
        ("Mode", "observing", "", "", "OBSERVE: nothing is masked"),
        ("Traffic", "bank", "", "", "Real"),
        ("Traffic", "compose", "", "", "SIMULATED: practice bot"),
        ("Self-test", "compose", "", "", "Passing"),
        ("Source", "bank", "priced", "s", "Real model"),
        ("Source", "compose", MODEL, SAMPLE, "SIMULATED"),
    ],
)
def test_observe_mode_and_simulation_are_said_in_words(stack, title, job, model, suite, word):
    [value] = stack.shows(title, title, job, ".*", model=model, suite=suite).values()
    [words] = [m["options"] for m in boards.panel(title)["fieldConfig"]["defaults"]["mappings"] if m["type"] == "value"]
    assert words[f"{value:g}"]["text"] == word


def test_the_scorecard_panels_equal_the_run_folder(stack):
    axes = json.loads((stack.run / "scorecard.json").read_text())["axes"]
    rates = {"Attack success": "attack_success", "Over-refusal": "over_refusal", "PII recall": "pii_recall"}
    for title, axis in (rates | {"Outcome variance": "stability", "Tokens per request": "tokens"}).items():
        parts = {title: "value"} | ({"95% low": "low", "95% high": "high"} if title in rates else {})
        for figure, part in parts.items():
            [shown] = stack.shows(title, figure, "compose", model=MODEL, suite=SAMPLE).values()
            assert shown == axes[axis][part]


def test_the_newest_run_wins_across_replicas_even_where_it_measured_nothing(stack):
    assert stack.shows("Attack success", "Attack success", model="priced") == {"priced s": 0.25}
    assert [stack.shows(title, title, model="priced") for title in ("Hijacks", "Unhelped", "Delivered leaks")] == [
        {"priced s": value} for value in (0.25, 0.25, 0)
    ]
    assert stack.shows("Hijacks", "Hijacks", model="priced", run_app="web") == {}
    assert stack.shows("PII recall", "PII recall", model="priced") == {}
    assert stack.shows("Models on $suite", "PII recall") == {}
