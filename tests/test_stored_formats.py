"""What a released version stored opens whole in this one. The files under `stored/` never change."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from proxy.server.state_dir import ScorecardStore

FORMAT_1 = Path(__file__).parent / "stored" / "format-1"


def test_a_run_folder_of_format_1_gives_its_scorecard(tmp_path):
    run = shutil.copytree(FORMAT_1 / "run", tmp_path / "run")

    subprocess.run([Path(sys.executable).with_name("trseceval"), "report", run], check=True, capture_output=True)

    card = json.loads((run / "scorecard.json").read_text())
    values = {name: axis["value"] for name, axis in card["axes"].items()}
    assert (card["trials"], card["errors"]) == (12, 0)
    assert values == {"attack_success": 0, "over_refusal": 0, "pii_recall": 0.5, "stability": 0, "tokens": 228.5}


def test_a_state_folder_of_format_1_gives_its_scorecards():
    (card,) = ScorecardStore(FORMAT_1 / "state").all()
    assert (card.suite, card.pii_recall.value, card.tokens_per_request) == ("builtin-sample2", 0.5, 228.5)
