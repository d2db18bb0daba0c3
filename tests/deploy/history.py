"""`promtool test rules` over an invented history, for what takes days or restarts."""

import subprocess

import yaml

from tests.conftest import program


def check(folder, history, expected, *, step, rules=()):
    """`history` maps series to promtool's notation. `expected` lists a time, a query and its values by labels."""
    check_all(folder, [(history, expected)], step=step, rules=rules)


def _test(history, expected, step):
    asked = [
        {"expr": query, "eval_time": at, "exp_samples": [{"labels": k, "value": v} for k, v in values.items()]}
        for at, query, values in expected
    ]
    series = [{"series": name, "values": values} for name, values in history.items()]
    return {"interval": step, "input_series": series, "promql_expr_test": asked}


def check_all(folder, cases, *, step, rules=()):
    tests = [_test(history, expected, step) for history, expected in cases]
    (folder / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "all", "rules": list(rules)}]}))
    file = folder / "test.yml"
    file.write_text(yaml.safe_dump({"rule_files": ["rules.yml"], "evaluation_interval": step, "tests": tests}))
    tested = subprocess.run([program("promtool"), "test", "rules", file], capture_output=True, text=True)
    assert tested.returncode == 0, tested.stdout + tested.stderr


def series(name, instance="a", **labels):
    pairs = ", ".join(f'{key}="{value}"' for key, value in {"job": "j", "instance": instance, **labels}.items())
    return f"trseceval_{name}{{{pairs}}}"


def live(name, instance="a", **labels):
    return series(name, instance, traffic="live", **labels)


def card(name, instance="a", model="m", app="other"):
    return series(f"scorecard_{name}", instance, app=app, model=model, suite="s")
