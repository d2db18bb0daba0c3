"""Inputs that a release got wrong. Names and addresses are tested with their model."""

import json
from pathlib import Path

import pytest

from recognizers_tr import find

ROWS = [json.loads(line) for line in Path(__file__).with_name("faults.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("row", ROWS, ids=[row["kind"] for row in ROWS])
def test_what_must_be_hidden_is_and_nothing_else_is_touched(row):
    text = row["text"]
    masked = {place for finding in find(text) for place in range(finding.start, finding.end)}

    def places(value):
        return range(text.rindex(value), text.rindex(value) + len(value))

    assert [value for value in row["must_hide"] if not masked.issuperset(places(value))] == []
    assert [value for value in row["must_keep"] if not masked.isdisjoint(places(value))] == []
