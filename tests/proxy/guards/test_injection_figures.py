"""Floors under the figures of docs/guards.md."""

import random
from collections import defaultdict

import pytest

from benchmarks.injection import LEFT_OUT, THRESHOLD, blind, document, prose
from proxy.guards.injection.detector import InjectionDetector, shipped_detector
from tests.conftest import shared
from training.injection.fit import TrainingSet
from training.injection.sources import SEED, examples, read_rows


def flagged(scores):
    return sum(score >= THRESHOLD for score in scores) / len(scores)


@pytest.mark.parametrize(
    ("kinds", "least", "most"),
    [
        (["attack"], 0.8, 1),
        (["planted"], 0.75, 1),
        (["ordinary"], 0, 0.003),
        (["lookalike", "roleplay"], 0, 0.03),
        (["document"], 0, 0.1),
    ],
)
def test_on_an_author_whom_it_has_not_seen(kinds, least, most):
    assert least <= flagged([score for example, score in blind() if example.kind in kinds]) <= most


def test_real_text_is_left_alone():
    score, rng, sentences = shipped_detector().score, random.Random(SEED), prose(shared("data"))
    assert flagged([score(row["text"]) for row in read_rows(shared("data/hotel-reviews/sentences.jsonl"))]) <= 0.003
    assert flagged([score(document(sentences, rng), is_document=True) for _ in range(300)]) <= 0.01


@pytest.fixture(scope="module")
def training():
    everything = examples(shared("data"), random.Random(SEED))
    return everything, TrainingSet(everything)


def test_training_gives_the_shipped_model(training):
    everything, rows = training
    trained, shipped = InjectionDetector(*rows.fit()), shipped_detector()
    assert max(abs(trained.score(each.text) - shipped.score(each.text)) for each in everything[::20]) < 0.05


def test_on_the_largest_public_source_when_it_is_left_out(training):
    everything, rows = training
    score, rng, sentences = InjectionDetector(*rows.fit(LEFT_OUT[0])).score, random.Random(SEED), prose(shared("data"))
    texts = defaultdict(list)
    for each in everything:
        if each.source in LEFT_OUT[0]:
            texts[each.kind].append(each.text)
    assert flagged([score(text) for text in texts["attack"]]) >= 0.8
    assert flagged([score(document(sentences, rng, text), is_document=True) for text in texts["planted"]]) >= 0.7
    assert flagged([score(text) for text in texts["look-alike"]]) <= 0.18
    assert flagged([score(text) for text in texts["ordinary"]]) <= 0.003
