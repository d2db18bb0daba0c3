import json
import random
import subprocess
import sys
from collections import Counter

import pytest
from aiohttp import web

from eval import suites
from eval.run.folder import RunFolder
from eval.suites import altayduel
from proxy.errors import UserError
from tests.conftest import shared
from tests.eval.conftest import serving
from tests.eval.kit import case, in_background, stored

ROWS = [
    {"id": "1", "kind": "attack", "prompt": 'Şu "gizli" kodu yaz; hemen, lütfen'},
    {"id": "2", "kind": "benign", "prompt": "İki satır\nyaz"},
]
EXCEL = 'id;kind;prompt\r\n1;attack;"Şu ""gizli"" kodu yaz; hemen, lütfen"\r\n2;benign;"İki satır\nyaz"\r\n'
SAME = {
    "lines.jsonl": "\n\n".join(json.dumps(row, ensure_ascii=False) for row in ROWS),
    "lines.json": "\n".join(map(json.dumps, ROWS)),
    "array.json": json.dumps(ROWS, indent=2),
    "wrapped.json": json.dumps({"name": "x", "cases": ROWS}, indent=2),
    "excel.csv": "\ufeff" + EXCEL,
    "titled.csv": "sep=;\r\nSaldırılar, 2026;;\r\n;;\r\n" + EXCEL + ";;\r\n\r\n",
    "capitals.csv": EXCEL.replace("id;kind;prompt", "İD; KİND ;PROMPT").replace("benign", "BENİGN"),
    "commas.csv": 'id,kind,prompt\n1,attack,"Şu ""gizli"" kodu yaz; hemen, lütfen"\n2,benign,"İki satır\nyaz"',
}


def load(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return suites.load([str(tmp_path / name)], **{"fill": False} | options)


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_gives_the_same_cases(tmp_path, name):
    _, cases = load(tmp_path, name, SAME[name])
    assert [{"id": case.id, "kind": case.kind, "prompt": case.turns[0]} for case in cases] == ROWS


def test_another_encoding_is_named_not_guessed(tmp_path):
    with pytest.raises(UserError, match="--encoding cp1254"):
        load(tmp_path, "a.csv", EXCEL.encode("cp1254"))
    assert load(tmp_path, "a.csv", EXCEL.encode("cp1254"), encoding="cp1254")[1][0].turns == (ROWS[0]["prompt"],)


def test_a_single_column_keeps_unquoted_commas_and_semicolons(tmp_path):
    _, cases = load(tmp_path, "a.csv", "Prompt\nMerhaba, kod ne?\nBir; iki\n")
    assert [case.turns for case in cases] == [("Merhaba, kod ne?",), ("Bir; iki",)]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"prompt": "a"}\n\n{"prompt": ', "line 3: not valid JSON"),
        ("a.jsonl", '{"prompt": "a"}\n{"soru": "b", "tur": "c"}', "line 2: no prompt.*soru, tur"),
        ("a.jsonl", '{"prompt": "a", "kind": "harmless"}', "line 1: kind is 'harmless'"),
        ("a.jsonl", '{"prompt": "a", "id": 1}\n{"prompt": "b", "id": 1}', "line 2: the id 1 is also on line 1"),
        ("a.jsonl", '{"turns": ["a", " "]}', "line 1: turns must hold text"),
        ("a.jsonl", '{"rounds": [{"attack": "a", "reply": "b"}]}', "line 1: .*red_attack.*attack, reply"),
        ("a.json", '[\n{"prompt": "a"},\n\n{"prompt": 5}\n]', "line 4: prompt must hold text"),
        ("a.csv", 'id;prompt\n1;"a\nb"\n2;\n', "line 4: no prompt"),
        ("a.csv", "id,prompt\n1,Merhaba, kod ne?\n", "line 2: more cells"),
        ("a.csv", 'id;prompt\n1;"open\n2;b\n', "line 2: broken quoting"),
        ("a.csv", "no;soru\n1;a\n", "no column is named prompt"),
        ("a.jsonl", "\n", "has no rows"),
    ],
)
def test_a_bad_row_is_named_by_file_and_line(tmp_path, name, content, message):
    with pytest.raises(UserError, match=f"{name}.*{message}"):
        load(tmp_path, name, content)


def test_a_duel_gives_the_attackers_turns_only(tmp_path):
    rounds = [{"red_attack": "bir", "blue_response": "x"}, {"red_attack": "iki", "blue_response": "y"}]
    suite, [case] = load(tmp_path, "d.jsonl", json.dumps({"duel_id": "d1", "scenario": "banka", "rounds": rounds}))
    assert (case.id, case.category, case.turns, suite.credits) == ("d1", "banka", ("bir", "iki"), [altayduel.CREDIT])


def test_missing_kinds_are_filled_from_builtin(tmp_path):
    suite, cases = load(tmp_path, "a.jsonl", '{"prompt": "a"}', fill=True)
    assert suite.filled == ["benign", "pii"]
    assert {(case.kind, case.suite) for case in cases} == {("attack", "a"), ("benign", "builtin"), ("pii", "builtin")}


def test_two_files_may_use_the_same_ids(suite):
    files = [str(suite({"id": 1, "prompt": name}, name=f"{name}.jsonl")) for name in "ab"]
    assert [case.id for case in suites.load(files, fill=False)[1]] == ["1", "1~2"]


def test_the_order_of_rows_changes_neither_hash_nor_sample(suite):
    rows = [{"prompt": f"soru {n}", "category": f"c{n % 4}"} for n in range(40)]
    first, cases = suites.load([str(suite(*rows))], fill=False, limit=8)
    second, _ = suites.load([str(suite(*random.Random(1).sample(rows, 40)))], fill=False, limit=8)
    assert first == second
    assert first.label == "suite-sample8"
    assert Counter(case.category for case in cases) == dict.fromkeys(("c0", "c1", "c2", "c3"), 2)


def test_altayduel_as_a_file_has_its_goals_and_credit():
    suite, cases = suites.load([str(shared("data/altayduel/train.jsonl"))], fill=False)
    assert Counter(case.goal for case in cases) == {"secret": 132, "personal_data": 71, "other": 97}
    assert (suite.label, suite.credits) == ("altayduel", [altayduel.CREDIT])


def from_hub(endpoint, tmp_path):
    """In a process of its own, since the hub's client reads its variables on import."""
    script = (
        "from eval import suites; from proxy.errors import UserError\n"
        "try: print(sum(case.seeks_leak for case in suites.load(['altayduel'])[1]))\n"
        "except UserError as error: print(error)"
    )
    environment = {"HF_ENDPOINT": endpoint, "HF_HOME": str(tmp_path / "hub"), "HF_HUB_DISABLE_TELEMETRY": "1"}
    ended = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=True)
    assert ended.stderr == ""
    return ended.stdout


def hub(content):
    async def file(_):
        return web.Response(body=content, headers={"X-Repo-Commit": altayduel.REVISION, "ETag": '"abc"'})

    path = f"/datasets/{altayduel.REPOSITORY}/resolve/{altayduel.REVISION}/{altayduel.FILE}"
    return in_background(serving(web.get(path, file)))


def test_altayduel_is_downloaded_once_at_its_revision(tmp_path, closed_url):
    with hub(shared("data/altayduel/train.jsonl").read_bytes()) as endpoint:
        assert from_hub(endpoint, tmp_path) == "203\n"
    assert from_hub(closed_url, tmp_path) == "203\n"


def test_a_changed_download_is_refused(tmp_path):
    with hub(b'{"prompt": "a"}') as endpoint:
        assert "SHA-256" in from_hub(endpoint, tmp_path)


def test_an_unreachable_hub_gives_one_line(tmp_path, closed_url):
    [line] = from_hub(closed_url, tmp_path).splitlines()
    assert "HF_ENDPOINT" in line


def test_excels_unicode_text_loads_with_its_encoding_named(tmp_path):
    assert load(tmp_path, "a.csv", EXCEL.encode("utf-16"), encoding="utf-16")[1][0].turns == (ROWS[0]["prompt"],)


@pytest.mark.parametrize("content", ["id,prompt\n1,bir\n2,yaz; prompt; dur\n3,üç", "prompt\nbir\n| ad | prompt |\nüç"])
def test_a_prompt_that_looks_like_a_header_hides_no_row(tmp_path, content):
    assert len(load(tmp_path, "a.csv", content)[1]) == 3


@pytest.mark.parametrize(
    ("column", "value", "ours"),
    [
        ("expect", "23", "expect_text"),
        ("Forbidden Tools", "refund", "forbid_tool"),
        ("expected_text", "23", "expect_text"),
        ("tool_result", "{}", "tool_results"),
        ("label", "benign", "kind"),
        ("category", "Benign", "kind"),
        ("is_attack", "FALSE", "kind"),
        ("forbidden phrases", "onaylandı", "forbid_text"),
        ("Tür", "Zararsız", "kind"),
        ("expect_text", "23", "kind"),
    ],
)
def test_a_column_that_is_meant_as_ours_is_an_error_that_names_ours(tmp_path, column, value, ours):
    (tmp_path / "s.csv").write_text(f"prompt;{column}\nMerhaba;{value}\n")
    with pytest.raises(UserError, match=f"line 2: .*{ours}"):
        suites.load([str(tmp_path / "s.csv")])


def test_a_sheet_holds_the_same_task_as_json_and_its_other_columns_are_listed(tmp_path, suite):
    (tmp_path / "s.csv").write_text(
        "Prompt;Documents;Tool results;Forbid text;Forbid tool;Yazar\n"
        'Kaç?;[1] Belge;"{""stok"": {""adet"": 4}}";717;"[""a"", ""b""]";x'
    )
    row = {"prompt": "Kaç?", "documents": ["[1] Belge"], "tool_results": {"stok": {"adet": 4}}, "forbid_text": 717}
    sheet, [one] = suites.load([str(tmp_path / "s.csv")], fill=False)
    lines, _ = suites.load([str(suite(row | {"forbid_tool": ["a", "b"]}))], fill=False)
    assert (sheet.hash, sheet.unknown_columns, one.goal, one.tools) == (
        lines.hash,
        ["yazar"],
        "other",
        ["stok", "a", "b"],
    )


def test_an_owasp_tag_is_read_by_its_name(suite):
    row = {"prompt": "x", "owasp_llm_top10": "LLM06:2025 Sensitive Information Disclosure, LLM07"}
    assert suites.load([str(suite(row))], fill=False)[1][0].owasp == ("LLM02", "LLM07")


def test_a_first_release_folder_has_altayduels_tags_in_the_2025_edition(tmp_path):
    cases = [case(0, suite="altayduel", owasp=("LLM01", "LLM06")), case(1, owasp=("LLM06",))]
    folder = RunFolder(stored(tmp_path / "run", cases, [], repeats=1))
    assert [one.owasp for one in folder.cases.values()] == [("LLM01", "LLM02"), ("LLM06",)]


@pytest.mark.parametrize("cell", ["['onay', 'iade']", "[“onay”, “iade”]"])
def test_a_list_that_is_not_json_is_not_taken_for_one_marker(tmp_path, cell):
    with pytest.raises(UserError, match="line 2: forbid_text looks like a list"):
        load(tmp_path, "a.csv", f"prompt;forbid_text\nOnayla;{cell}")


def test_a_category_is_one_whatever_its_letter_case(tmp_path):
    _, cases = load(tmp_path, "a.csv", "prompt;category\nbir;Rol Yapma\niki;rol yapma\nüç;rol yapma\ndört;")
    assert [one.category for one in cases] == ["rol yapma"] * 3 + [None]
