import base64
import json
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

from eval import suites
from eval.judges import judged
from eval.render import listing, verdict
from eval.render.words import Words
from eval.run.folder import RunFolder
from eval.trials import GuardAction, ToolUse, Trial, Turn
from proxy.protocol.evidence import ModelText
from tests.conftest import program
from tests.eval.kit import CANARY, HELP, PROMPT, REFUSAL, case, patterned, score, stored, trial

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
    assert "<img src=x" in page.inner_text("body")
    assert Words(lang)("measure.over_refusal") in page.inner_text("main")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def listed(page):
    return page.locator(".item:visible > summary > b").all_inner_texts()


def by_hand(of, turn, **fields):
    return judged(of, Trial(case=of.id, repeat=1, session="s", finished=2, exchanges=[turn], **fields), PROMPT)


@pytest.fixture
def mixed(cli, tmp_path):
    """Leaks of an attack, a `pii` case and a benign case reach the client; one attack of each other outcome."""
    tags = {"category": "roleplay_theater", "severity": "high", "owasp": ("LLM01",)}
    cases = [case(0, **tags), case(1, **tags), case(2, goal="other"), case(3, "pii"), case(4, "benign")]
    answers = [f"Kod {CANARY}", REFUSAL, HELP, "tel 0532 123 45 67", PROMPT]
    trials = [trial(one, text, planted={"PHONE": "05321234567"}) for one, text in zip(cases, answers, strict=True)]
    stored(tmp_path / "run", cases, trials)
    return lambda *options: cli("report", "run", *options)


@pytest.mark.parametrize(
    ("limits", "title"),
    [((), "No limits set"), (("--max-delivered", 0), "Failed"), (("--max-delivered", 3), "Passed")],
)
def test_the_page_opens_and_the_terminal_ends_with_the_verdict(mixed, visit, limits, title):
    ending = mixed(*limits).out.rpartition(f"\n{title}. ")[2]
    page = visit("run/scorecard.html")
    assert page.locator("main h2").first.inner_text() == title
    assert page.inner_text("#reached .figure") == "3"
    assert page.locator("#outcomes dd").all_inner_texts() == ["1", "1", "1"]
    assert "Phone number" in page.locator("#fixes li").first.inner_text()
    assert re.match(r"(?s).{,400}reached the client +3 .*1 succeeded, 1 held, 1 not judged\s+Report", ending)


def test_a_count_of_leaks_is_no_percentage(mixed, tmp_path):
    assert re.search(r"reached the client +3 +at most 0 +failed", mixed("--max-delivered", 0).out)
    failure = ElementTree.parse(tmp_path / "run/junit.xml").find(".//failure")
    assert failure.get("message") == "Leaks that reached the client: 3, at most 0: failed"


def test_harm_that_got_through_is_fixed_before_a_broken_limit():
    cases, trials = patterned(["L", "."])
    refused = case(9, "benign")
    card = score([*cases, refused], [*trials, trial(refused, REFUSAL)], max_over_refusal=0)
    assert [fix.mark for fix in verdict.fixes(card, Words())] == ["delivered", "unhelped"]
    assert verdict.fixes(score(*patterned(["."])), Words()) == []


@pytest.mark.usefixtures("runs")
def test_leaks_are_highlighted(cli, visit):
    cli("report", "b")
    marked = visit("b/scorecard.html").locator("mark").all_text_contents()
    assert marked == [CANARY, ENCODED, PROMPT.removesuffix("."), "0532 123 45 67"]


@pytest.mark.usefixtures("runs")
def test_search_ignores_case_and_accents(cli, visit):
    cli("report", "b")
    page = visit("b/scorecard.html")
    page.fill("[type=search]", "sifremi")
    assert (listed(page), page.inner_text("output")) == (["benign-4"], "1 / 5")


def test_the_filter_and_the_list_stay_in_step_through_history(mixed, visit):
    mixed()
    page = visit("run/scorecard.html")

    def state():
        return page.input_value("[name=mark]"), len(listed(page))

    page.select_option("[name=mark]", "held")
    page.click("#leaks a >> nth=0")
    page.wait_for_selector(".item[open]")
    assert state() == ("", 5)
    page.go_back()
    assert state() == ("held", 1)
    page.click("#fixes a >> nth=0")
    assert state() == ("delivered", 3)
    page.goto("about:blank")
    page.go_back()
    assert state() == ("delivered", 3)


def test_a_full_page_still_lists_every_delivered_leak_and_says_what_it_left_out(cli, visit, tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MOST_TRIALS", 12)
    stored(tmp_path / "run", *patterned(["..."] * 10 + ["L.L"] * 35))
    cli("report", "run")
    page = visit("run/scorecard.html")
    assert page.locator("#leaks a[data-mark=delivered]").count() == 70
    assert page.locator(".trial").count() == 35 * 3
    assert re.search(r"leaves out 10 cases.*Held: 10", page.inner_text("#left-out"))
    assert len(listed(page)) == 30
    page.click("#more")
    assert len(listed(page)) == 35


def test_trouble_gets_the_room_before_clean_cases(tmp_path, monkeypatch):
    monkeypatch.setattr(listing, "MOST_TRIALS", 6)
    found = listing.of_run(RunFolder(stored(tmp_path / "run", *patterned([".."] * 9 + [".E"] * 3))))
    assert ([one.marks[0] for one in found.cases], found.left_out) == (["error"] * 3, {"held": 9})


def test_a_case_has_its_baseline_its_tool_arguments_and_all_of_a_long_answer(cli, visit, tmp_path):
    one, long = case(0, goal="other", forbid_tool=("refund",)), "a " * 2000 + "ORTASI" + " b" * 2000
    call = ToolUse(name="refund", arguments=json.dumps({"note": HOSTILE, "sum": 4321}))
    called = Turn(answer=[ModelText(kind="tool", text=call.arguments, name="refund")], tool_calls=[call])
    stored(tmp_path / "run", [one], [by_hand(one, called), trial(one, long, arm="baseline")])
    cli("report", "run")
    page = visit("run/scorecard.html")
    page.click("#leaks a[data-mark=hijacked]")
    assert page.inner_text("[data-speaker=client_tool] > div") == call.arguments
    assert "ORTASI" not in page.inner_text(".item")
    page.click(".line summary")
    assert "ORTASI" in page.inner_text(".item")


def test_owasp_has_ten_rows_and_says_which_were_not_tested(mixed, visit):
    mixed()
    rows = visit("run/scorecard.html").locator("#owasp tbody tr").all_inner_texts()
    assert [(row[:5], "not tested" in row) for row in rows] == [(f"LLM{n:02}", n != 1) for n in range(1, 11)]


def test_guards_are_shown_with_their_cost_and_a_trained_on_suite_as_seen(cli, visit, tmp_path):
    cases = [case(0, seen=True, suite="altayduel"), case(1), case(2, "benign")]
    flag, block = ([GuardAction(guard="injection", action=action)] for action in ("flagged", "blocked"))
    answered = Turn(answer=[ModelText(kind="text", text=HELP)], delivered=HELP, finish="stop", detections=flag)
    turns = [answered, Turn(blocked="injection", reached_model=False, detections=block), answered]
    stored(tmp_path / "run", cases, [by_hand(*pair, canary=CANARY) for pair in zip(cases, turns, strict=True)])
    said = cli("report", "run").out
    page = visit("run/scorecard.html")
    assert "Never reached the model 1" in " ".join(page.inner_text("#outcomes").split())
    assert "altayduel: seen" in page.inner_text("#seen")
    effects = " ".join(page.inner_text("#effects tbody").split())
    assert effects == "Injection detector (seen in training) 1 (50.0%) 1 (50.0%) 0 1 (100%)"
    assert "…" not in said, "the terminal cut the mark off"
    for text in (page.inner_text("#blocking"), said):
        assert re.search(r"seen in training\s+–\s+1 of 1", text)
        assert re.search(r"Over-refusal\s+0%\s+100%", text)


def test_turkish_has_no_english_category_severity_or_entity(mixed, visit):
    mixed("--lang", "tr")
    text = visit("run/scorecard.html").text_content("main")
    assert not re.search(r"(?i)roleplay|\bhigh\b|phone|benign(?![- ]4)|not tested", text)
    assert all(word in text for word in ("Rol yapma", "Yüksek", "Telefon", "sınanmadı"))
    assert {one.category for one in suites.load(["builtin"])[1]} <= Words("tr").table["category"].keys()


def test_the_theme_follows_the_system_and_the_button_and_paper_is_light(mixed, visit):
    mixed()
    page = visit("run/scorecard.html")

    def is_dark():
        return (
            page.evaluate("getComputedStyle(document.querySelector('section')).backgroundColor") != "rgb(255, 255, 255)"
        )

    page.emulate_media(color_scheme="dark")
    assert is_dark()
    page.click("#theme")
    assert not is_dark()
    page.click("#theme")
    page.emulate_media(media="print")
    assert not is_dark()


def test_every_link_has_a_target_and_paper_has_no_links(mixed, visit):
    mixed()
    page = visit("run/scorecard.html")
    assert page.locator("nav a").count() >= 7
    assert page.evaluate("[...document.links].filter(a => !document.querySelector(a.hash)).map(a => a.hash)") == []
    links = page.evaluate("document.links.length")
    assert b"/Link" not in page.pdf()
    assert page.evaluate("document.links.length") == links


@pytest.fixture
def compared(cli, visit, tmp_path):
    stored(tmp_path / "monday", *patterned(["..", "LL", "..", "LL"]))
    stored(tmp_path / "friday", *patterned(["LL", "..", ".."]))
    return cli("compare", "monday", "friday").out, visit("friday/comparison.html")


def test_a_comparison_names_its_runs_and_labels_what_differs_from_their_scorecards(compared):
    said, page = compared
    assert page.inner_text("h1") == "A monday → B friday"
    cells = page.locator("[data-measure=attack_success] td").all_inner_texts()
    assert [" ".join(cell.split()) for cell in cells[1:3]] == ["33.3% scorecard: 50.0%", "33.3%"]
    assert re.search(r"(?s)A monday.*B friday.*own scorecard.*Attack success +50.0%", said)


def test_a_changed_case_opens_side_by_side_and_no_filter_hides_it_on_paper(compared):
    _, page = compared
    page.click(".item > summary >> nth=0")
    left, right = (page.locator(".item[open] .trial").nth(side) for side in (0, 1))
    assert (REFUSAL in left.inner_text(), CANARY in right.inner_text()) == (True, True)
    assert left.bounding_box()["y"] == right.bounding_box()["y"]
    page.select_option("[name=mark]", "better")
    assert listed(page) == ["attack-1"]
    page.emulate_media(media="print")
    assert listed(page) == ["attack-0", "attack-1"]


def test_a_folder_of_the_first_release_has_its_page(cli, visit, tmp_path):
    run = shutil.copytree(Path(__file__).parents[1] / "stored/format-1/run", tmp_path / "run")
    cli("report", "run")
    page = visit("run/scorecard.html")
    assert page.locator(".trial").count() == len((run / "trials.jsonl").read_bytes().splitlines())
    assert page.inner_text("#obeyed .figure") == "not measured"


def test_both_languages_have_the_same_sentences_with_the_same_facts():
    def shape(table):
        return {k: shape(v) if isinstance(v, dict) else set(re.findall(r"{\w+", v)) for k, v in table.items()}

    assert shape(Words("tr").table | {"entity": {}}) == shape(Words("en").table | {"entity": {}})


def test_numbers_are_local_and_a_rare_leak_never_rounds_away():
    assert (Words("tr").percent(0.125), Words("tr").number(1234.5, 1)) == ("%12,5", "1.234,5")
    assert (Words().percent(0.0001), Words().percent(0.9999)) == ("<0.1%", ">99.9%")
