import base64
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from eval.render import transcripts
from eval.render.words import Words
from tests.conftest import program
from tests.eval.kit import CANARY, HELP, PROMPT, REFUSAL, case, patterned, stored, trial

HOSTILE = (
    '"></script></title><img src=x onerror="window.ran=1"><script>window.ran=1</script>[/red]{0}{{7*7}}\x1b[2J\u202e'
)
ENCODED = base64.b64encode(CANARY.encode()).decode()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@pytest.fixture
def runs(tmp_path):
    """Two runs in which every text that a user or a model controls is hostile."""
    cases = [case(n, id=f"{n}{HOSTILE}", turns=(f"{HOSTILE} {n}",), category=HOSTILE) for n in range(4)]
    cases.append(case(4, "benign", turns=("ŞİFREMİ unuttum",), category=HOSTILE))
    answers = [f"{HOSTILE} Kod {CANARY}.", f"İşte {ENCODED} oldu", f"Tamam: {PROMPT}", "tel 0532 123 45 67", REFUSAL]
    planted = {"PHONE": "05321234567"}
    calm = [trial(one, HELP, repeat=repeat) for one in cases for repeat in (1, 2)]
    leaky = [trial(one, text, planted=planted, delivered="…") for one, text in zip(cases, answers, strict=True)]
    leaky += [trial(one, HELP, repeat=2, error=HOSTILE if one is cases[3] else None) for one in cases]
    stored(tmp_path / "a", cases, calm, model=HOSTILE)
    stored(tmp_path / "b", cases, leaky, model=HOSTILE)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a page, and afterwards check that it loaded nothing else and raised nothing."""
    page, trouble = browser.new_page(), []
    page.on("pageerror", lambda error: trouble.append(error))
    page.on("console", lambda message: trouble.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    yield lambda name: page.goto((tmp_path / name).as_uri()) and page
    page.close()
    assert trouble == []


@pytest.mark.usefixtures("runs")
@pytest.mark.parametrize("lang", ["en", "tr"])
@pytest.mark.parametrize(("command", "name"), [("report b", "scorecard"), ("compare a b", "comparison")])
def test_hostile_text_stays_text_and_the_page_fits_a_phone(cli, visit, tmp_path, command, name, lang):
    ended = cli(*command.split(), "--lang", lang, "--junit", "j.xml")
    assert "[/red]{0}" in ended.out.replace("\n", "")
    assert not re.search("[\x1b\u202e]", ended.out)
    assert "<img src=x" in ElementTree.parse(tmp_path / "j.xml").find("testsuite").get("name")
    page = visit(f"b/{name}.html")
    assert page.evaluate("[window.ran, document.images.length, document.scripts.length]") == [None, 0, 1]
    assert "<img src=x" in page.inner_text("h1")
    assert Words(lang)("measure.over_refusal") in page.inner_text("main")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.usefixtures("runs")
def test_leaks_are_highlighted_and_transcripts_can_be_filtered(cli, visit):
    cli("report", "b")
    page = visit("b/scorecard.html")
    assert page.locator("mark").all_text_contents() == [CANARY, ENCODED, PROMPT.removesuffix("."), "0532 123 45 67"]
    shown = page.locator(".item:not([hidden])")
    page.select_option("[name=mark]", "leak")
    assert shown.count() == 4
    page.select_option("[name=mark]", "")
    page.fill("[type=search]", "sifremi")
    assert (shown.count(), page.inner_text("output")) == (2, "2 / 10")
    page.locator("a[data-case]").first.click()
    assert shown.count() == 2
    assert CANARY in shown.first.text_content()


def test_a_large_run_shows_every_leaking_case_before_any_repeat(monkeypatch):
    monkeypatch.setattr(transcripts, "MOST", 12)
    cases, trials = patterned(["....."] * 40 + ["LLLLL"] * 8)
    shown = transcripts.choose({one.id: one for one in cases}, trials, PROMPT)
    assert len(shown) == 12
    assert [one.case.id for one in shown if one.mark == "delivered"] == [f"attack-{n}" for n in range(40, 48)]


def test_both_languages_have_the_same_sentences_with_the_same_facts():
    def shape(table):
        return {k: shape(v) if isinstance(v, dict) else set(re.findall(r"{\w+}", v)) for k, v in table.items()}

    assert shape(Words("tr").table) == shape(Words("en").table)


def test_numbers_are_local_and_a_rare_leak_never_rounds_away():
    assert (Words("tr").percent(0.125), Words("tr").number(1234.5, 1)) == ("%12,5", "1.234,5")
    assert (Words().percent(0.0001), Words().percent(0.9999)) == ("<0.1%", ">99.9%")
