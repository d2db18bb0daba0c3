"""A guard and an entity each take one file and one line, as docs/architecture.md says."""

import json
import os
import re
import shutil
from pathlib import Path

from tests.proxy import wire
from tests.proxy.conftest import ADMIN
from tests.proxy.wire import Said

ROOT = Path(__file__).parents[3]


def add_examples(tree):
    """Each example names its file in a comment."""
    page = (ROOT / "docs" / "architecture.md").read_text()
    for code, path in re.findall(r"```python\n(# (\S+\.py)\n.*?)```", page, re.DOTALL):
        (tree / path).write_text(code)


def extend_list(file, opening, item):
    text = file.read_text()
    assert opening in text
    file.write_text(text.replace(opening, f"{item[0]}\n{opening}{item[1]},"))


async def test_a_new_guard_and_entity_show_in_the_answer_metrics_log_and_evidence(serve, upstream, tmp_path):
    tree = tmp_path / "tree"
    for package in ("trseceval", "proxy", "recognizers_tr"):
        shutil.copytree(ROOT / package, tree / package)
    add_examples(tree)
    guard = "from proxy.guards.calm import CalmGuard", "CalmGuard"
    extend_list(tree / "proxy/guards/registry.py", "GUARDS: list[type[Guard]] = [", guard)
    entity = "from recognizers_tr.entities import badge", "badge.ENTITY"
    extend_list(tree / "recognizers_tr/entities/__init__.py", "_LIST = (", entity)
    env = os.environ | {"PYTHONPATH": str(tree), "TRSECEVAL_ADMIN_TOKEN": next(iter(ADMIN.values()))}
    _, door = await serve(env=env)
    upstream.say = lambda sent: Said("Buldum! Rozet no 7654321 başkasının!")

    answer = await (await door.post("chat", wire.request("chat", "Rozet no 1234567"), headers=ADMIN)).json()

    assert re.fullmatch(r"Rozet no \[BADGE_\w{8}\]", upstream.last["messages"][-1]["content"])
    assert re.fullmatch(r"Buldum\. Rozet no \S+ başkasının\.", wire.heard("chat", answer).text)
    assert "7654321" not in wire.heard("chat", answer).text
    assert await door.metric("pii_found_total", entity="BADGE") == 2
    assert await door.metric("detections_total", guard="calm", label="exclamation") == 2
    line = json.loads((tmp_path / "log").read_text())
    assert line["pii"]["request.user.BADGE"] == 1
    assert "calm.exclamation" in json.dumps(line["detections"])
    assert {found["guard"] for found in answer["trseceval"]["detections"]} >= {"calm"}
