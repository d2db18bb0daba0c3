import bz2
import gzip
import json
import tracemalloc
from datetime import UTC, datetime, timedelta

import html5lib
import pytest
from typer.testing import CliRunner

from eval.audit.lines import LogFiles
from eval.audit.totals import Audit
from eval.render.audit_page import AuditWords
from proxy.errors import UserError
from proxy.settings import load
from proxy.telemetry.policy import policy_hash
from trseceval.main import app

START = datetime(2026, 10, 1, tzinfo=UTC)
OF_THE_FIRST_RELEASE = (
    '{"request_id":"5f0c","traffic":"live","mode":"enforce","api":"chat","app":"other","outcome":"ok","status":200,'
    '"overhead_ms":0.9,"upstream_ms":812,"session":"9d41c07be2a6f315","model":"my-model","recital":true,'
    '"pii":{"request.user.TCKN":2},"event":"request","time":"2026-10-01T09:14:03.120000Z"}\n'
)


def line(number, **keys):
    usual = {"request_id": f"{number:024x}", "traffic": "live", "mode": "enforce", "app": "bank", "outcome": "ok"}
    usual |= {"key_id": f"{number:012x}", "upstream": "llm.example", "upstream_ms": 5, "policy": "p", "session": "s"}
    usual |= {"pii": {"request.user.TCKN": 1}, "event": "request", "time": str(START + timedelta(hours=number))}
    return json.dumps({key: value for key, value in (usual | keys).items() if value is not None}) + "\n"


def summed(*paths):
    audit, files = Audit(), LogFiles(paths)
    audit.add(files)
    return audit, files


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(log, *flags):
        (tmp_path / "log").write_bytes(log if isinstance(log, bytes) else log.encode())
        result = CliRunner().invoke(app, ["audit", "log", *flags], catch_exceptions=False)
        page = html5lib.HTMLParser(strict=False, namespaceHTMLElements=False).parse(
            (tmp_path / "audit.html").read_text("utf-8")
        )
        return page, result.output

    return run


def text(page, path):
    return " ".join("".join(page.find(path).itertext()).split())


def total(page, name):
    return text(page, f".//*[@id='total-{name}']")


@pytest.mark.parametrize(
    "kept",
    [
        pytest.param(lambda text: "\ufeff" + text.replace("\n", "\r\n\r\n"), id="BOM and CRLF"),
        pytest.param(lambda text: "\0" * 50 + text, id="copytruncate"),
        pytest.param(lambda text: "gateway-1  | " + text, id="compose"),
        pytest.param(lambda text: "2026-10-01T00:00:00.1Z stdout F " + text, id="containerd"),
        pytest.param(lambda text: "Oct 01 00:00:00 host trseceval[7]: " + text, id="syslog"),
        pytest.param(lambda text: json.dumps({"log": text, "stream": "stdout"}) + "\n", id="docker"),
        pytest.param(lambda text: json.dumps({"MESSAGE": text.strip()}) + "\n", id="journald"),
        pytest.param(lambda text: json.dumps({"pod": "a", "message": json.loads(text)}) + "\n", id="shipper"),
    ],
)
def test_a_log_reads_the_same_however_it_was_kept(tmp_path, kept):
    noise = b'Gateway  http://127.0.0.1:8080/v1\n{"event":"reload"}\n\xff\xfe\n[1]\n{"request_id":"traffic"}\n'
    (tmp_path / "log").write_bytes(noise + "".join(kept(line(n)) for n in range(3)).encode())
    audit, files = summed(tmp_path / "log")
    assert (audit.headline()["masked"], files.other_lines, files.damaged_lines) == (3, 5, 0)


def test_rotated_files_that_overlap_count_each_request_once(tmp_path):
    def lines(first, end):
        return "".join(map(line, range(first, end))).encode()

    (tmp_path / "log").write_bytes(lines(8, 12))
    (tmp_path / "log.1.gz").write_bytes(gzip.compress(lines(3, 10)))
    (tmp_path / "log.2.bz2").write_bytes(bz2.compress(lines(0, 3)))
    audit, files = summed(tmp_path, tmp_path / "log")
    assert (audit.headline()["requests"], files.repeated_lines) == (12, 6)
    assert (audit.period.first, audit.period.last) == (START, START + timedelta(hours=11))


def test_what_could_not_be_read_is_said_on_the_page_and_the_terminal(run, tmp_path):
    (tmp_path / "cut.gz").write_bytes(gzip.compress("".join(map(line, range(10, 500))).encode())[:-600])
    (tmp_path / "wide.log").write_text(line(2), "utf-16")
    page, said = run(line(0) + line(1)[:-30] + "\n" + line(3, pii={"x": -1}), "cut.gz", "wide.log")
    for told in (text(page, "body"), said):
        assert "could not be read: 2." in told
        assert "lack the rest of them: cut.gz" in told
        assert ".xz: wide.log" in told


def test_no_value_counts_as_masked_unless_it_was(tmp_path):
    found = {"request.user.PHONE": 3, "request.tool.PHONE": 2, "request.user.HEALTH": 1, "response.model.PHONE": 7}
    same = {"pii": found, "pii_unmasked": {"public.PHONE": 2, "counted.HEALTH": 1}}
    lines = line(0, **same), line(1, mode="observe", **same), line(2, upstream_ms=None, **same)
    (tmp_path / "log").write_text("".join(lines) + line(3, traffic="replay") + OF_THE_FIRST_RELEASE)

    audit, _ = summed(tmp_path / "log")

    flow, old = audit.flows["bank", "llm.example"], audit.flows["other", ""]
    fates = ("masked", "public", "counted", "observed", "refused")
    assert [flow.fate(fate) for fate in fates] == [3, 2, 1, 6, 6]
    assert flow.in_answers == {"PHONE": 21}
    assert (old.values, old.leaks) == ({("TCKN", "unrecorded"): 2}, {"recital": 1})
    assert (audit.replayed, audit.old, audit.observed) == (1, 1, 1)


@pytest.mark.parametrize(
    ("flags", "requests"),
    [
        (("--since", "2026-10-02"), "48"),
        (("--since", "2026-10-02", "--until", "2026-10-02"), "24"),
        (("--until", "2026-10-02T00:00+03:00"), "21"),
    ],
)
def test_a_period_includes_its_last_day(run, flags, requests):
    assert total(run("".join(map(line, range(72))), *flags)[0], "requests") == requests


@pytest.mark.parametrize(
    ("log", "flags", "cause"),
    [
        ("Gateway started\n", (), "no request line"),
        (line(0), ("--since", "2027-01-01"), "1 lie outside"),
        (line(0), ("--since", "dün"), "takes a date"),
        (line(0), ("--out", "log"), "one of the logs"),
        (line(0), ("--lang", "de"), "en or tr"),
        (line(0), ("gone.log",), "cannot read gone.log"),
        (line(0, traffic="replay"), (), "only replay's"),
    ],
)
def test_a_mistake_is_named(run, log, flags, cause):
    with pytest.raises(UserError, match=cause):
        run(log, *flags)


def test_recall_is_not_measured_without_checks_and_its_interval_takes_a_request_as_one(run):
    assert "Not measured" in text(run(line(0))[0], ".//*[@id='flow-1']")
    page, _ = run(line(0, recall={"extracted.PERSON.caught": 60, "extracted.PHONE.missed": 40}))
    assert text(page, ".//tr[@class='sum']").replace(" ", "") == "ExtractedAllkinds1004060.0%0.2%–100%"


def test_the_logs_text_stays_text(run):
    hostile = "<img src=x>\x1b[2J"
    page, said = run(line(0, app=hostile, upstream=hostile, blocked=hostile, policy=hostile, pii={hostile: 1}))
    assert page.find(".//img") is None
    assert "\x1b" not in text(page, "body") + said


def test_a_settings_file_spells_its_policies_out_without_values(run, tmp_path):
    (file := tmp_path / "trseceval.toml").write_text(
        '[pii]\nallow = ["Ayşe Yılmaz"]\nentities.PLATE = "count"\n', "utf-8"
    )
    page, _ = run(line(0, policy=policy_hash(load(file))), "--config", str(file))
    assert 'pii.entities.PLATE = "count"' in text(page, "body")
    assert "Ayşe" not in text(page, "body")


def test_turkish_has_every_sentence(run):
    english, turkish = (AuditWords(lang).table for lang in ("en", "tr"))
    sections = [name for name, table in english.items() if isinstance(table, dict) and name != "entity"]
    assert [name for name in sections if english[name].keys() != turkish[name].keys()] == []
    page, said = run("".join(map(line, range(1200))), "--lang", "tr")
    assert (page.get("lang"), total(page, "masked")) == ("tr", "1.200")
    assert "Maskelenen değer" in said


def test_memory_does_not_grow_with_the_log(tmp_path):
    def peak(lines):
        (tmp_path / "log").write_text("".join(map(line, range(lines))))
        tracemalloc.start()
        try:
            assert summed(tmp_path / "log")[0].period.requests == lines
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(1500) * 1.2 > peak(6000)
