"""The Compose file and the scripts that it runs. No container is started."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from proxy import settings
from tests.conftest import program
from tests.deploy import provider
from tests.deploy.boards import DEPLOY
from tests.deploy.programs import Gateway, Processes
from tests.deploy.stack import COMPOSE


def services(**variables):
    files = ("-f", DEPLOY / "compose.yaml", "--env-file", DEPLOY / ".env.example")
    command = [program("docker-compose"), *files, "config", "--format", "json"]
    env = {"PATH": os.environ["PATH"], **variables}
    result = subprocess.run(command, capture_output=True, text=True, env=env)
    assert (result.returncode, result.stderr) == (0, "")
    return json.loads(result.stdout)["services"]


@pytest.fixture
def processes(tmp_path):
    with Processes(tmp_path) as processes:
        yield processes


def test_services_are_confined_and_their_files_exist():
    for name, service in services().items():
        assert service["read_only"], name
        assert all(port["host_ip"] == "127.0.0.1" for port in service.get("ports", ())), name
        assert all(Path(v["source"]).exists() for v in service.get("volumes", ()) if v["type"] == "bind"), name


def test_grafana_has_no_account_to_log_in_to():
    variables = services()["grafana"]["environment"]
    assert variables["GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION"] == "true"
    assert variables["GF_AUTH_ANONYMOUS_ORG_ROLE"] == "Viewer"


@pytest.mark.parametrize("upstream", ["", "http://127.0.0.1:11434/v1"])
def test_the_gateway_accepts_its_variables_and_has_time_to_drain(monkeypatch, upstream):
    stack = services(TRSECEVAL_UPSTREAM=upstream)
    for name, value in stack["gateway"]["environment"].items():
        monkeypatch.setenv(name, value)
    loaded = settings.load(COMPOSE / "trseceval.toml")
    assert loaded.upstream == (upstream or "http://practice:8000/v1")
    assert {stack[name]["environment"]["TRSECEVAL_UPSTREAM"] for name in ("traffic", "replay")} == {upstream}
    grace = yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]["gateway"]["stop_grace_period"]
    assert int(grace.removesuffix("s")) > loaded.timeouts.drain


def test_promtool_accepts_the_configuration():
    command = [program("promtool"), "check", "config", DEPLOY / "prometheus/compose.yml"]
    checked = subprocess.run(command, capture_output=True, text=True)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_invented_traffic_stays_away_from_a_real_model(processes):
    with provider.serving() as upstream:
        gateway = Gateway(processes, upstream)
        command = (sys.executable, COMPOSE / "traffic.py", gateway.url, "--count", "5", "--pause", "0")
        processes.start(*command, TRSECEVAL_UPSTREAM=upstream).finished()
        assert gateway.counted("requests_total") == 0
        processes.start(*command).finished()  # As if only the gateway had been given the upstream.
        assert gateway.counted("requests_total") == 1


@pytest.fixture
def failing_replay(tmp_path):
    """A PATH on which `trseceval` leaves a run folder and fails, and `sleep` returns once."""
    folder = tmp_path / "bin"
    folder.mkdir()
    scripts = {
        "trseceval": 'mkdir latest && echo "replay $TRSECEVAL_REPLAY_MODEL"; exit 3',
        "sleep": 'echo "sleep $1"; [ ! -d previous ]',
    }
    for name, script in scripts.items():
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


def test_a_failed_replay_waits_its_turn(processes, failing_replay):
    variables = {"TRSECEVAL_UPSTREAM": "set", "TRSECEVAL_REPLAY_MODEL": "m", "REPLAY_EVERY_SECONDS": "600"}
    output = processes.start("sh", COMPOSE / "replay.sh", PATH=failing_replay, **variables).finished()
    assert output == "replay m\nReplay ended with status 3.\nsleep 600\n" * 2


def test_a_real_upstream_is_not_replayed_until_a_model_is_named(processes, failing_replay):
    output = processes.start("sh", COMPOSE / "replay.sh", PATH=failing_replay, TRSECEVAL_UPSTREAM="set").finished()
    assert output.startswith("Nothing is replayed")
