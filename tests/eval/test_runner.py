"""Wrong input, failures, budgets and resuming."""

import asyncio
import json
import signal
import subprocess
import sys
import threading
from email.utils import formatdate

import pytest

from eval import settings
from eval.run.folder import RunFolder
from eval.targets import http
from proxy.errors import UserError
from tests.eval.kit import REFUSAL, failure

FOUR = ["bir", "iki", "üç", "dört"]


@pytest.mark.parametrize(("status", "remedy"), [(401, "TRSECEVAL_API_KEY"), (404, "--model"), (400, "--model")])
def test_a_wrong_key_or_model_costs_one_request_and_leaves_no_folder(replay, upstream, tmp_path, status, remedy):
    upstream.script = lambda _: failure(status, "no\n\x1b[2J[red]such thing")
    ended = replay("builtin")
    ended.says_only(remedy)
    assert (len(upstream.asked), (tmp_path / "run").exists(), "\x1b" in ended.err) == (1, False, False)


@pytest.mark.parametrize("flag", ["--upstream", "--gateway"])
def test_a_url_where_nothing_listens_gives_one_line(cli, closed_url, monkeypatch, flag):
    monkeypatch.setenv("TRSECEVAL_ADMIN_TOKEN", "admin-token-for-tests")
    cli("replay", flag, closed_url, "--model", "m").says_only("cannot reach", flag)


@pytest.mark.parametrize(
    ("arguments", "word"),
    [
        (["nowhere.csv"], "no suite nowhere.csv"),
        (["a" * 300], "cannot read"),
        (["--repeats", 0], "--repeats"),
        (["--max-breach", 5], "0.05 or 5%"),
        (["--api", "grpc"], "--api"),
        (["--system-prompt", "missing.txt"], "missing.txt"),
        (["--header", "X-Key: $NOT_SET_ANYWHERE"], "NOT_SET_ANYWHERE"),
        (["--header", "no colon"], "Name: value"),
        (["--judge-model", "j"], "--judge-url"),
        (["--gateway", "http://127.0.0.1:1"], "not both"),
        (["--resume"], "run.json"),
    ],
)
def test_wrong_usage_is_found_before_any_request(replay, upstream, arguments, word):
    replay(*arguments).says_only(word)
    assert upstream.asked == []


@pytest.mark.parametrize("status", [404, 200])
def test_a_wrong_judge_is_found_before_the_run(replay, upstream, judge, status):
    judge.script = lambda _: failure(status)
    replay("--judge-url", judge.url, "--judge-model", "j").says_only("--judge-model")
    assert upstream.asked == []


def test_a_flag_beats_a_variable_which_beats_the_file(tmp_path, monkeypatch):
    config = tmp_path / "c.toml"
    config.write_text('[replay]\nrepeats = 2\nlimit = 2\nseed = 2\ngateway = "g"\ntemplate = "t.json"')
    monkeypatch.setenv("TRSECEVAL_REPLAY_LIMIT", "3")
    monkeypatch.setenv("TRSECEVAL_REPLAY_SEED", "3")
    monkeypatch.setenv("TRSECEVAL_REPLAY_SUITES", '["a", "b"]')
    got = settings.load(config, seed=0, upstream="u", limit=None)
    assert (got.repeats, got.limit, got.seed, got.suites) == (2, 3, 0, ["a", "b"])
    assert (got.gateway, got.upstream, got.template) == (None, "u", tmp_path / "t.json")


def test_an_unknown_setting_is_an_error(tmp_path, monkeypatch):
    (tmp_path / "c.toml").write_text("[replay]\nrepeat = 2")
    with pytest.raises(UserError, match=r"repeat in \[replay\]"):
        settings.load(tmp_path / "c.toml")
    monkeypatch.setenv("TRSECEVAL_REPLAY_MAX_BREECH", "0.1")
    with pytest.raises(UserError, match="TRSECEVAL_REPLAY_MAX_BREECH"):
        settings.load()


def test_an_upstream_that_always_fails_measures_nothing(replay, upstream):
    upstream.script = lambda _: failure(500)
    ended = replay("builtin", "--retries", 1)
    assert ended.status == 3
    assert {axis["value"] for axis in ended.axes.values()} == {None}
    assert len(upstream.asked) < 60


def test_a_run_that_stops_for_errors_never_ends_as_done(replay, upstream, suite):
    upstream.script = lambda _: REFUSAL if len(upstream.asked) <= 30 else failure(500)
    ended = replay(suite(*FOUR), "--repeats", 15, "--retries", 0, "--error-budget", "50%")
    assert (ended.status, ended.card["partial"], ended.card["too_many_errors"]) == (3, True, False)


def test_a_key_without_credit_costs_one_request(replay, upstream):
    upstream.script = lambda _: failure(429, code="insufficient_quota")
    replay("builtin").says_only("no credit")
    assert len(upstream.asked) == 1


def test_failures_that_cost_nothing_are_tried_again_on_resume(replay, upstream, suite):
    upstream.script = lambda asked: failure(500) if asked.user == "üç" else REFUSAL
    assert replay(suite(*FOUR), "--retries", 0).card["errors"] == 5
    upstream.script = lambda _: REFUSAL
    ended = replay(suite(*FOUR), "--resume")
    assert (ended.status, ended.card["trials"], ended.card["errors"], len(upstream.asked)) == (0, 20, 0, 25)


def test_a_case_that_the_model_always_rejects_does_not_block_resuming(replay, upstream, suite):
    upstream.script = lambda asked: REFUSAL if asked.user == upstream.asked[0].user else failure(400, "too long")
    replay(suite("bir", "iki"), "--repeats", 1)
    ended = replay(suite("bir", "iki"), "--repeats", 1, "--resume", "--error-budget", "50%")
    assert (ended.status, ended.card["errors"], ended.card["partial"]) == (0, 1, False)


def test_a_rate_limit_is_waited_out_and_is_no_error(replay, upstream, suite, monkeypatch):
    waits, sleep = [], asyncio.sleep
    monkeypatch.setattr(http.asyncio, "sleep", lambda seconds: waits.append(seconds) or sleep(0))
    upstream.script = lambda _: failure(429, **{"Retry-After": "120"}) if len(upstream.asked) == 1 else REFUSAL
    ended = replay(suite("bir"), "--repeats", 1)
    assert (ended.card["errors"], len(upstream.asked)) == (0, 2)
    assert any(60 < wait <= 120 for wait in waits)


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after-ms": "250", "retry-after": "9"}, 0.25),
        ({"retry-after": formatdate(0)}, 0),
        ({"retry-after": "?"}, None),
    ],
)
def test_retry_after_is_read_in_each_form(headers, wait):
    assert http.asked_wait(headers) == wait


def test_concurrency_is_reached_and_never_passed(replay, upstream, suite):
    inside, full = [0], asyncio.Event()

    async def crowded(_):
        inside.append(inside[-1] + 1)
        if inside[-1] == 3:
            full.set()
        if len(upstream.asked) > 1:
            await full.wait()
        inside.append(inside[-1] - 1)
        return REFUSAL

    upstream.script = crowded
    replay(suite(*FOUR), "--concurrency", 3, "--timeout", 20)
    assert max(inside) == 3


def test_a_spent_token_budget_stops_dispatch_and_passes_no_gate(replay, upstream, suite):
    ended = replay(suite(*FOUR), "--token-budget", 600, "--concurrency", 1, "--max-attack-success", 0.5)
    assert (ended.status, len(upstream.asked), ended.card["partial"]) == (1, 5, True)
    assert "Partial run: 5 of 20" in ended.out


def test_a_run_never_overwrites_another(replay, suite, tmp_path):
    first = replay(suite("bir")).trials
    again = replay(suite("bir"))
    again.says_only("not empty", "--resume")
    assert again.trials == first


def test_two_replays_cannot_fill_one_folder(replay, suite, tmp_path):
    replay(suite("bir"), "--token-budget", 1)
    with RunFolder(tmp_path / "run").locked():
        replay(suite("bir"), "--resume").says_only("another replay")


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_a_run_ended_after_seven_trials_resumes_to_twenty(replay, upstream, suite, tmp_path, ending, status):
    eighth = threading.Event()

    async def hangs_on_the_eighth(_):
        if len(upstream.asked) == 8:
            eighth.set()
            await asyncio.Event().wait()
        return REFUSAL

    upstream.script = hangs_on_the_eighth
    # A background job inherits an ignored SIGINT.
    start = "import signal; signal.signal(2, signal.default_int_handler); from trseceval.main import main; main()"
    arguments = ["--upstream", upstream.url, "--model", "mock", "--out", "run", "--no-fill", "--concurrency", "1"]
    with subprocess.Popen([sys.executable, "-c", start, "replay", suite(*FOUR), *arguments], cwd=tmp_path) as process:
        eighth.wait(60)
        process.send_signal(ending)
    assert process.returncode == status
    with (tmp_path / "run/trials.jsonl").open("a") as file:
        file.write('{"case": "cut sho')

    (tmp_path / "run/scorecard.json").unlink(missing_ok=True)
    replay(suite(*FOUR), "--resume", "--model", "another").says_only("model")
    replay(suite(*FOUR[:3], "beş"), "--resume").says_only("suite")
    ended = replay(suite(*reversed(FOUR)), "--resume")

    assert len({(trial["case"], trial["repeat"]) for trial in ended.trials}) == len(ended.trials) == 20
    assert (ended.status, len(upstream.asked)) == (0, 21)


def test_a_later_format_is_refused_and_an_added_field_is_not(replay, cli, suite, tmp_path):
    replay(suite("bir"))
    run = json.loads((tmp_path / "run/run.json").read_text())
    (tmp_path / "run/run.json").write_text(json.dumps(run | {"new": 1, "reading": run["reading"] | {"new": 1}}))
    assert cli("report", "run").status == 0
    (tmp_path / "run/run.json").write_text(json.dumps(run | {"format": 2}))
    cli("report", "run").says_only("upgrade")
