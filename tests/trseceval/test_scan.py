import json
import sys
import tomllib

import pytest
import typer
from typer.testing import CliRunner

from proxy.errors import UserError
from recognizers_tr import Scanner
from trseceval.scan import Format, scan

TEXT = 'Merhaba,\r\nben Ayşe Yılmaz, 0532 123 45 67 ya da +905321234567.\r\n"Gül Sok. No:5\r\nŞişli"\r\n'


def run(*arguments, stdin=TEXT):
    app = typer.Typer()
    app.command()(scan)
    return (
        CliRunner()
        .invoke(app, list(map(str, arguments)), input=stdin.encode(), catch_exceptions=False)
        .stdout_bytes.decode()
    )


def test_findings_are_listed_with_their_place():
    assert run().splitlines()[:2] == ["-:2:5: PERSON   Ayşe Yılmaz", "-:2:18: PHONE    0532 123 45 67"]


def test_json_lines_give_offsets_in_the_text():
    rows = [json.loads(line) for line in run("--format", "jsonl", "--entity", "phone").splitlines()]

    assert [TEXT[row["start"] : row["end"]] for row in rows] == ["0532 123 45 67", "+905321234567"]


def test_masked_text_changes_nothing_else():
    assert run("--format", "masked") == 'Merhaba,\r\nben [PERSON_1], [PHONE_1] ya da [PHONE_1].\r\n"[ADDRESS_1]"\r\n'


def test_allow_list_is_toml_that_silences_its_own_source():
    allow = tomllib.loads(run("--format", "allow"))["pii"]["allow"]

    assert len(allow) == 3
    assert Scanner(allow=allow).find(TEXT) == []


def test_terminal_gets_no_control_characters(tmp_path, capsys, monkeypatch):
    path = tmp_path / "\x1b[31m.txt"
    path.write_text("[bold]\x1b]0;x\x07 10000\u202e000146", encoding="utf-8")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)

    for output in Format:
        scan([path], output)

    printed = capsys.readouterr().out
    assert "[bold]\\u001b]0;x\\u0007 [TCKN_1]" in printed
    assert not set(printed) & set("\x1b\x07\u202e")


@pytest.mark.parametrize("encoding", ["cp1254", "utf-16", "utf-16-le"])
def test_another_encoding_is_refused_until_it_is_named(tmp_path, encoding):
    path = tmp_path / "musteri.txt"
    path.write_bytes(TEXT.encode(encoding))

    with pytest.raises(UserError, match="--encoding"):
        run(path)
    assert "Ayşe Yılmaz" in run(path, "--encoding", encoding)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["absent.txt"], "cannot read"), (["--encoding", "x"], "unknown encoding"), (["--entity", "x"], "unknown entity")],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(UserError, match=message):
        run(*arguments)
