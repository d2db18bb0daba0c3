import json

import pytest

from proxy.errors import UserError
from tests.trseceval.test_scan import run

SHEET = (
    "text,question,PHONE,CVV\n"
    '"numaram 0532 123 45 67, 0533 765 43 21",,0532 123 45 67|0533 765 43 21,\n'
    "sipariş no 05341234567,,05341234567,\n"
    "804,CVV?,,804\n"
    "tel 0535 123 45 67 ve TC 10000000146,,,\n"
)
SAVED = {
    "plain": SHEET,
    "excel": "\ufeffOcak etiketleri;;;\r\n;;;\r\nMesaj;Soru;Telefon; cvv \r\n"
    "numaram 0532 123 45 67, 0533 765 43 21;;5321234567 | 5337654321;\r\n\r\n"
    "sipariş no 05341234567;;5341234567;-\r\n804;CVV?;;804\r\ntel 0535 123 45 67 ve TC 10000000146\r\n",
    "a row a value": "text\tquestion\tentity\tvalue\n"
    "numaram 0532 123 45 67, 0533 765 43 21\t\tphone\t0532 123 45 67\n"
    "numaram 0532 123 45 67, 0533 765 43 21\t\tphone\t0533 765 43 21\n"
    "sipariş no 05341234567\t\tPHONE\t05341234567\n804\tCVV?\tCVV\t804\ntel 0535 123 45 67\t\t\t\n",
    "json lines": '{"text": "numaram 0532 123 45 67, 0533 765 43 21", "PHONE": ["0532 123 45 67", "0533 765 43 21"]}\n'
    '{"text": "sipariş no 05341234567", "spans": [{"start": 11, "end": 22, "entity": "PHONE"}]}\n\n'
    '{"text": "804", "question": "CVV?", "spans": [{"value": "804", "entity": "CVV"}]}\n'
    '{"text": "tel 0535 123 45 67", "spans": []}\n',
}


def scored(tmp_path, content, *more):
    path = tmp_path / "labels"
    path.write_bytes(content.encode())
    return run("--labelled", path, *more).replace(str(path), "labels")


@pytest.mark.parametrize("form", SAVED)
def test_any_way_to_save_the_labels_gives_the_same_counts(tmp_path, form):
    rows = {
        row["entity"]: row for row in map(json.loads, scored(tmp_path, SAVED[form], "--format", "jsonl").splitlines())
    }

    counts = {n: [row[k][c] for k in ("recall", "false_alarms") for c in ("hits", "total")] for n, row in rows.items()}
    assert [counts[name] for name in ("PHONE", "CVV", "All")] == [[2, 3, 1, 4], [1, 1, 0, 4], [3, 4, 1, 4]]


def test_faults_are_listed_above_the_figures(tmp_path):
    lines = scored(tmp_path, SHEET).splitlines()

    assert lines[:2] == ["labels:3: missed PHONE 05341234567", "labels:5: false  PHONE 0535 123 45 67"]
    assert "100.0% (1/1; 20.7% to 100.0%)" in next(line for line in lines if line.startswith("CVV"))


def test_a_value_that_is_masked_in_part_is_missed(tmp_path):
    assert "0.0% (0/1;" in scored(tmp_path, "text,PHONE\n0532 123 45 67 dahili 12,0532 123 45 67 dahili 12\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,note\nmerhaba,x\n", "has no labels"),
        ("yazi,PHONE\nmerhaba,\n", "no column is named text or message"),
        ("text,TCKN\nTC 10000000146,1E+10\n", "line 2: the TCKN '1E\\+10' is not in the text"),
        ('{"text": "a", "spans": [{"entity": "TC", "value": "a"}]}', "line 1: unknown entity 'TC'"),
        ('{"text": "a", "spans": [{"entity": "IP", "start": 0, "end": 9}]}', "do not fit the text"),
        ("text,spans\na,[PHONE]\n", "spans must be a JSON list"),
    ],
)
def test_a_bad_file_is_explained(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        scored(tmp_path, content)
