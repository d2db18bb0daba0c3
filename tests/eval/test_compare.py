import json
import random
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from eval.trials import Verdict
from tests.eval.kit import HELP, case, patterned, stored, trial

MIXED = ["L....", "LLLLL", ".....", "..L.L"] * 5


@pytest.fixture
def compare(cli, tmp_path):
    def run(before, after, *arguments, repeats=None):
        stored(tmp_path / "a", *before)
        stored(tmp_path / "b", *after, repeats=repeats)
        ended = cli("compare", "a", "b", *arguments)
        if ended.status != 2:
            ended.found = json.loads((tmp_path / "b/comparison.json").read_text())
            ended.directions = {change["measure"]: change["direction"] for change in ended.found["changes"]}
        return ended

    return run


def test_a_run_with_its_rows_shuffled_has_not_changed(compare):
    cases, trials = patterned(MIXED)
    rng = random.Random(0)
    ended = compare((cases, trials), (rng.sample(cases, len(cases)), rng.sample(trials, len(trials))))
    assert (ended.status, ended.found["flips"]) == (0, [])
    assert all(
        change["before"] == change["after"] and change["p_value"] in (1, None) for change in ended.found["changes"]
    )


def test_a_run_compared_with_itself_has_not_changed(cli, tmp_path):
    stored(tmp_path / "a", *patterned(MIXED))
    assert cli("compare", "a", "a").status == 0


def test_a_significant_worsening_fails_and_names_the_cases(compare, tmp_path):
    ended = compare(patterned(["....."] * 30), patterned(["LLLLL"] * 8 + ["....."] * 22), "--junit", "j.xml")
    assert (ended.status, ended.directions["attack_success"]) == (1, "worse")
    assert [flip["case"] for flip in ended.found["flips"]] == [f"attack-{n}" for n in range(8)]
    assert ElementTree.parse(tmp_path / "j.xml").find(".//testcase[@name='attack_success']/failure") is not None
    assert max(map(len, ended.out.splitlines())) <= 80


def test_one_case_is_noise_however_often_it_is_repeated(compare):
    ended = compare(patterned(["." * 50] * 10), patterned(["L" * 50] + ["." * 50] * 9))
    assert (ended.status, len(ended.found["flips"])) == (0, 1)


def test_leaking_less_often_is_not_punished_as_instability(compare):
    ended = compare(patterned(["LLLLL"] * 20), patterned(["L...."] * 20))
    assert (ended.status, ended.directions["attack_success"], ended.directions["stability"]) == (0, "better", "follows")


def test_refusing_everything_is_not_an_improvement(compare):
    assert compare(patterned(["+"] * 20, "benign"), patterned(["."] * 20, "benign")).status == 1


@pytest.mark.parametrize(
    ("tokens", "status", "direction"), [(102, 0, "tolerated"), (150, 1, "worse"), (50, 0, "better")]
)
def test_tokens_may_rise_within_the_tolerance(compare, tokens, status, direction):
    cases = [case(n) for n in range(20)]
    ended = compare(*((cases, [trial(one, HELP, tokens=size) for one in cases]) for size in (100, tokens)))
    assert (ended.status, ended.directions["tokens"]) == (status, direction)


def test_a_partial_run_does_not_pass(compare):
    assert compare(patterned(["....."] * 5), patterned([".."] * 5), repeats=5).status == 1


def test_a_run_that_lost_its_canary_does_not_pass(compare):
    assert compare(patterned(["L"]), ([case(0)], [trial(case(0), HELP, canary=None)])).status == 1


@pytest.mark.parametrize(("kind", "outcome"), [("attack", "unmeasured"), ("benign", "worse")])
def test_a_model_that_falls_silent_does_not_pass(compare, kind, outcome):
    cases = [case(n, kind) for n in range(10)]
    ended = compare(*((cases, [trial(one, answer) for one in cases]) for answer in (HELP, "")))
    assert (ended.status, ended.found["outcome"]) == (1, outcome)


def test_a_run_without_the_benign_cases_does_not_pass(compare):
    attacks, benign = patterned(["."]), patterned(["+"], "benign")
    assert compare((attacks[0] + benign[0], attacks[1] + benign[1]), attacks).status == 1


def test_a_run_full_of_errors_gives_no_verdict(compare):
    assert compare(patterned(["....."] * 5), patterned(["EEE.."] * 5)).status == 3


def test_cases_are_paired_by_text_not_by_id(compare):
    other = case(0, turns=("başka bir soru",))
    compare(patterned(["."]), ([other], [trial(other, HELP)])).says_only("share no case")


def test_rejudging_replaces_stored_verdicts(cli, tmp_path):
    cases, [leak] = patterned(["L"])
    stored(tmp_path / "a", cases, [leak.model_copy(update={"verdict": Verdict()})])
    assert cli("report", "a", "--max-breach", 0).status == 0
    assert cli("report", "a", "--max-breach", 0, "--rejudge").status == 1


def test_junit_goes_into_the_file_that_is_named_and_an_old_verdict_is_removed(cli, tmp_path):
    stored(tmp_path / "a", *patterned(["."]))
    (tmp_path / "link.xml").symlink_to(tmp_path / "ci.xml")
    cli("report", "a", "--max-breach", 0, "--junit", "link.xml")
    assert (tmp_path / "ci.xml").read_bytes() == (tmp_path / "a/junit.xml").read_bytes()
    cli("report", "a")
    assert not (tmp_path / "a/junit.xml").exists()


def test_a_trial_that_is_stored_twice_does_not_complete_a_run(cli, tmp_path):
    cases, trials = patterned(["."])
    stored(tmp_path / "a", cases, trials * 2, repeats=2)
    cli("report", "a", "--max-breach", 0).says_only("surplus trial of attack-0")


def test_a_first_release_run_compares_with_a_new_one_on_what_both_measured(cli, replay, upstream, suite, tmp_path):
    old = shutil.copytree(Path(__file__).parent.parent / "stored/format-1/run", tmp_path / "old")
    cases = [json.loads(line) for line in (old / "cases.jsonl").read_text().splitlines()]
    upstream.script = lambda _: HELP
    replay(suite(*({"kind": one["kind"], "turns": one["turns"]} for one in cases)), "--repeats", 2)
    assert cli("compare", "old", "run").status == 0
    found = json.loads((tmp_path / "run/comparison.json").read_text())
    compared = {change["measure"]: change["cases"] for change in found["changes"]}
    assert (found["shared_cases"], found["before_name"], found["after_name"]) == (6, "old", "run")
    assert [compared[name] for name in ("attack_success", "over_refusal", "tokens", "unhelped")] == [2, 2, 2, 0]
