"""What can be checked of the dashboards without Grafana."""

import re
from itertools import product

import pytest

from tests.deploy import boards


@pytest.mark.filterwarnings("ignore:Prefer using dashboardv2")  # File provisioning takes the classic format.
def test_the_committed_files_are_what_the_source_builds():
    from grafana import build

    stale = [path.name for path, text in build.files().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `python -m grafana.build`"


@pytest.mark.parametrize("board", boards.BOARDS)
def test_panels_tile_the_grid_without_gaps_or_overlaps(board):
    places = [panel["gridPos"] for panel in boards.BOARDS[board]["panels"]]
    cells = [cell for p in places for cell in product(range(p["x"], p["x"] + p["w"]), range(p["y"], p["y"] + p["h"]))]
    assert sorted(cells) == list(product(range(24), range(places[-1]["y"] + places[-1]["h"])))


def test_every_panel_explains_itself_and_uses_the_chosen_data_source():
    for panel in boards.panels():
        assert panel["description"], panel["title"]
        assert panel["fieldConfig"]["defaults"]["noValue"], panel["title"]
        assert {part["datasource"]["uid"] for part in (panel, *panel["targets"])} == {"${datasource}"}


def test_a_missing_value_is_never_green():
    for panel in boards.panels():
        config = panel["fieldConfig"]
        overridden = [p["value"] for o in config["overrides"] for p in o["properties"] if p["id"] == "thresholds"]
        for thresholds in filter(None, [config["defaults"].get("thresholds"), *overridden]):
            base, *steps = thresholds["steps"]
            assert base == {"color": "text", "value": None}, panel["title"]
            assert steps == sorted(steps, key=lambda step: step["value"]), panel["title"]


def test_every_override_names_a_field_that_its_panel_has():
    for panel in boards.panels():
        names = {target[key] for target in panel["targets"] for key in ("legendFormat", "refId")}
        matched = {override["matcher"]["options"] for override in panel["fieldConfig"]["overrides"]}
        assert matched <= names or "{{outcome}}" in names, panel["title"]


def test_every_selector_keeps_to_the_chosen_deployment_and_app_and_live_ones_to_live_traffic():
    of_a_replica = ("trseceval_uptime_seconds", "trseceval_log_lines_dropped_total")
    unlabelled = (
        *of_a_replica,
        "trseceval_enforcing",
        "trseceval_pii_recall_checks_total",
        "trseceval_pii_recall_requests_total",
    )
    for board in boards.BOARDS:
        queries = " ".join(target["expr"] for panel in boards.panels(board) for target in panel["targets"])
        for name, matchers in set(re.findall(r"(trseceval_\w+)(\{[^}]*)?", queries)):
            assert 'job="$job"' in matchers, name
            assert name in of_a_replica or ('app=~"$app"' if board == "live" else 'app="$run_app"') in matchers, name
            assert board != "live" or name in unlabelled or 'traffic="live"' in matchers, name


def test_the_first_row_says_what_leaks_and_what_it_costs_and_the_self_test_is_never_recall():
    top = [panel["title"] for panel in boards.panels("live") if panel["gridPos"]["y"] == 1]
    assert top == ["Mode", "Leaks", "Recall, extracted", "Recall, declared", "Cost"]
    seeded = [p["title"] for p in boards.panels("live") if any("seeded" in target["expr"] for target in p["targets"])]
    assert seeded == ["Self-test", "Self-test by entity"]
