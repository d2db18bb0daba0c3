"""The committed dashboards and rules, read as Grafana and Prometheus would read them."""

import json
import re
from pathlib import Path
from string import Template

import yaml

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
BOARDS = {path.stem: json.loads(path.read_text()) for path in sorted((ROOT / "grafana/dashboards").glob("*.json"))}
RULE_FILES = [str(DEPLOY / "prometheus" / name) for name in ("recording.yml", "alerts.yml")]
RULES = [
    rule for file in RULE_FILES for group in yaml.safe_load(Path(file).read_text())["groups"] for rule in group["rules"]
]


def panels(*boards):
    return [panel for board in boards or BOARDS for panel in BOARDS[board]["panels"] if panel["type"] != "row"]


def panel(title):
    [found] = [panel for panel in panels() if panel["title"] == title]
    return found


def filled(query, *, job, window="1h", app=".*", run_app="other", model="m", suite="s"):
    spans = {"__range": window, "__interval": window, "__rate_interval": "1m"}
    return Template(query).substitute(spans, job=job, app=app, run_app=run_app, model=model, suite=suite)


def query(title, figure, **variables):
    [target] = [target for target in panel(title)["targets"] if target["legendFormat"] == figure]
    return filled(target["expr"], **variables)


def metric_names(text):
    return set(re.findall(r"\btrseceval_[a-z0-9_]+", text))
