"""The manifests, against Kubernetes' schemas and against the settings that they feed. No cluster is used."""

import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from eval import settings as replay_settings
from proxy import settings
from tests.deploy.boards import DEPLOY

FOLDER = DEPLOY / "kubernetes"
CONFIG = FOLDER / "trseceval.toml"
FILES = [FOLDER / name for name in yaml.safe_load((FOLDER / "kustomization.yaml").read_text())["resources"]]
OBJECTS = [document for file in FILES for document in yaml.safe_load_all(file.read_text())]


def _of(*kinds):
    return [item["spec"] for item in OBJECTS if item["kind"] in kinds]


[CRON] = _of("CronJob")
TEMPLATES = [spec["template"] for spec in (*_of("Deployment"), CRON["jobTemplate"]["spec"])]
PODS = {template["metadata"]["labels"]["app.kubernetes.io/component"]: template["spec"] for template in TEMPLATES}


def new_secret():
    return subprocess.run(["sh", FOLDER / "secret.sh"], capture_output=True, text=True, check=True).stdout


def set_variables(monkeypatch, pod):
    secret = yaml.safe_load(new_secret())
    for variable in PODS[pod]["containers"][0]["env"]:
        source = variable["valueFrom"]["secretKeyRef"]
        if source.get("optional"):
            monkeypatch.setenv(variable["name"], "")
        else:
            assert source["name"] == secret["metadata"]["name"]
            monkeypatch.setenv(variable["name"], secret["stringData"][source["key"]])
    return secret["stringData"]


def test_every_manifest_is_applied_and_strictly_valid(tmp_path):
    assert {*FILES, FOLDER / "kustomization.yaml"} == set(FOLDER.glob("*.yaml"))
    (tmp_path / "secret.yaml").write_text(new_secret())
    command = [Path(sys.executable).with_name("kubernetes-validate"), "--strict", *FILES, tmp_path / "secret.yaml"]
    result = subprocess.run(command, capture_output=True, text=True)
    # An unknown kind is only a warning, so the passes are counted.
    assert (result.returncode, result.stdout.count(" passed ")) == (0, len(OBJECTS) + 1), result.stdout + result.stderr


def test_no_secret_has_a_default():
    one, other = (yaml.safe_load(new_secret())["stringData"].values() for _ in range(2))
    assert not set(one) & set(other)
    assert "Secret" not in {item["kind"] for item in OBJECTS}


@pytest.mark.parametrize("name", PODS)
def test_pods_are_confined(name):
    pod = PODS[name]
    [container] = pod["containers"]
    assert pod["enableServiceLinks"] is pod["automountServiceAccountToken"] is False
    assert pod["securityContext"]["runAsNonRoot"]
    assert container["securityContext"]["readOnlyRootFilesystem"]
    assert {mount["name"] for mount in container["volumeMounts"]} == {volume["name"] for volume in pod["volumes"]}


def test_replicas_share_a_secret_and_a_store_and_have_time_to_drain(monkeypatch):
    secret = set_variables(monkeypatch, "gateway")
    loaded = settings.load(CONFIG)
    assert loaded.secret.get_secret_value() == secret["secret"]
    assert f":{secret['valkey.conf'].removeprefix('requirepass ')}@" in loaded.store.url.get_secret_value()
    _, pause = PODS["gateway"]["containers"][0]["lifecycle"]["preStop"]["exec"]["command"]
    assert PODS["gateway"]["terminationGracePeriodSeconds"] > int(pause) + loaded.timeouts.drain


def test_the_scheduled_replay_spends_its_budget_once(monkeypatch):
    set_variables(monkeypatch, "replay")
    loaded = replay_settings.load(CONFIG)
    assert loaded.token_budget
    assert loaded.limit
    assert (CRON["jobTemplate"]["spec"]["backoffLimit"], PODS["replay"]["restartPolicy"]) == (0, "Never")


def test_every_selector_finds_a_pod():
    selectors = [spec["selector"] for spec in _of("Service")]
    selectors += [spec["selector"]["matchLabels"] for spec in _of("Deployment", "PodDisruptionBudget")]
    for policy in _of("NetworkPolicy"):
        rules = (*policy.get("ingress", ()), *policy.get("egress", ()))
        peers = [policy, *(peer for rule in rules for peer in (*rule.get("from", ()), *rule.get("to", ())))]
        selectors += [peer["podSelector"]["matchLabels"] for peer in peers if "podSelector" in peer]
    for selector in selectors:
        assert any(selector.items() <= template["metadata"]["labels"].items() for template in TEMPLATES), selector
