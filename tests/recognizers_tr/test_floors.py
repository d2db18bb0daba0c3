"""Each headline figure of docs/recognizers.md, a little under what it is. Only totals are asserted."""

import json
from pathlib import Path

import pytest

from recognizers_tr import ENTITIES, SPECIAL, Scanner, find
from tests.conftest import shared
from trseceval import labelled

DATA = Path(__file__).parents[2] / "benchmarks/data"
WORDS = {"PERSON", "ADDRESS"}


def measured(name, entities):
    """Recall, and the share of the unlabelled rows in which one of the entities is found."""
    messages, scanner = labelled.read(DATA / name).messages, Scanner()
    found = {each.line: scanner.find(each.text, question=each.question) for each in messages}
    recall = labelled.score(messages, entities, lambda each: found[each.line]).recall[labelled.ALL]
    touched = [any(f.entity in entities for f in found[each.line]) for each in messages if not each.labels]
    return recall.hits / recall.total, sum(touched) / len(touched)


@pytest.mark.parametrize(
    ("name", "entities", "least_recall", "most_touched"),
    [
        ("pii-test.jsonl", set(ENTITIES) - WORDS - SPECIAL, 0.99, 0.03),
        ("blind/entities.jsonl", set(ENTITIES) - WORDS, 0.95, 0.02),
        ("blind/special.jsonl", SPECIAL, 0.85, 0.03),
    ],
)
def test_labelled_sets(name, entities, least_recall, most_touched):
    recall, touched = measured(name, entities)

    assert recall >= least_recall
    assert touched <= most_touched


def test_real_reviews():
    lines = shared("data/supplement-reviews/reviews.jsonl").read_text(encoding="utf-8").splitlines()[1::2]
    reviews = [(row["diseases"], {f.entity for f in find(row["text"])}) for row in map(json.loads, lines)]
    ill = ["HEALTH" in entities for diseases, entities in reviews if diseases]

    assert sum(ill) / len(ill) >= 0.63
    assert sum(bool(entities - WORDS - SPECIAL) for _, entities in reviews) <= 0.005 * len(reviews)
