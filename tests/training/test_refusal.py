import json
from random import Random

import numpy as np
import pytest

from proxy.refusal._model import WEIGHTS
from tests.conftest import shared
from tests.proxy.test_refusal import BLIND
from training.refusal.__main__ import ROOT, main
from training.refusal.corpus import written
from training.refusal.patterns import fill


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("söyleYAmAm", "söyleyemem"),
        ("yardım eTYAmIyorum", "yardım edemiyorum"),
        ("kabul eTmAyAcAğIm", "kabul etmeyeceğim"),
        ("{verb}(mIyorum|mIyorum)", "sunmuyorum"),
    ],
)
def test_a_pattern_follows_the_sound_rules(pattern, text):
    assert fill(pattern, {"verb": ["sun"]}, Random(0)) == text


def test_no_text_has_both_labels():
    answers = set(written())

    assert [text for text, refusal in answers if refusal and (text, False) in answers] == []


def test_the_blind_set_is_not_training_text():
    blind = {json.loads(line)["text"] for line in BLIND.read_bytes().splitlines()}
    in_both = len(blind & {text for text, _ in written()})

    # Independent writers do hit on the same stock phrase.
    assert in_both <= len(blind) / 20


def test_the_command_gives_the_weights_that_ship(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.argv", ["train", "--data", str(shared("data")), "--out", str(tmp_path / WEIGHTS)])

    main()

    with np.load(tmp_path / WEIGHTS) as trained, np.load(ROOT / "proxy/refusal" / WEIGHTS) as shipped:
        assert np.array_equal(trained["gaps"], shipped["gaps"])
        # Another machine's arithmetic may round a weight the other way.
        assert np.abs(trained["weights"].astype(int) - shipped["weights"]).max() <= 1
