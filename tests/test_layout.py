import ast
from collections import Counter
from pathlib import Path

import pytest
from typer.testing import CliRunner

from trseceval.main import app

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_name():
    files = [file for name in ("trseceval", "eval", "proxy", "recognizers_tr") for file in (ROOT / name).rglob("*.py")]
    nodes = (node for file in files for node in ast.parse(file.read_text()).body)
    names = Counter(node.name for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


@pytest.mark.parametrize("command", [[], *([each.callback.__name__] for each in app.registered_commands)])
def test_help_shows_no_type_beside_a_switch(command):
    shown = CliRunner().invoke(app, [*command, "--help"]).output
    assert "--help" in shown
    assert "<bool>" not in shown
