"""The models of names and addresses: a floor under each figure in docs/names.md, and the faults that rules had."""

import gc
import random
from pathlib import Path

import pytest

from benchmarks import names as benchmark
from recognizers_tr import Scanner
from recognizers_tr._scan.vocabulary import FORM, VOCABULARY
from recognizers_tr.entities.person import network
from tests.conftest import shared
from tests.recognizers_tr.test_stream import assert_same_as_whole

FAULTS = benchmark.rows_of(Path(__file__).with_name("name-faults.jsonl"))


def values(text, question=""):
    return [text[found.start : found.end] for found in Scanner().find(text, question=question)]


def share(results):
    return sum(results) / len(results)


@pytest.fixture(scope="module")
def blind():
    return benchmark.on_set(benchmark.rows_of(benchmark.BLIND))


@pytest.mark.parametrize(
    ("kind", "low", "high"),
    [
        ("title", 0.96, 1),
        ("lower", 0.9, 1),
        ("upper", 0.92, 1),
        ("cue", 0.95, 1),
        ("address", 0.9, 1),
        ("product", 0, 0.045),
        ("symptoms", 0, 0.03),
    ],
)
def test_blind_set_keeps_its_figures(blind, kind, low, high):
    measured = share(blind[kind])  # Only the total may be shown.

    assert low <= measured <= high


def test_names_that_no_list_has_keep_their_figures():
    alone, both, surname = benchmark.by_newness(benchmark.rows_of(benchmark.BLIND)).values()
    floors = {
        "title": (0.6, 0.9, 0.94),
        "lower": (0.35, 0.85, 0.94),
        "upper": (0.45, 0.8, 0.94),
        "cue": (0.75, 0.9, 0.95),
    }

    for kind, some in floors.items():
        measured = [share(results[kind]) for results in (alone, both, surname)]
        assert all(each >= floor for each, floor in zip(measured, some, strict=True)), kind


@pytest.fixture(scope="module")
def real():
    return benchmark.on_real_text(shared("data"))


@pytest.mark.parametrize(
    ("measure", "low", "high"),
    [
        ("Wikipedia names of two or more words, covered", 0.62, 1),
        ("PERSON findings there that overlap a labelled name", 0.84, 1),
        ("Staff named in hotel reviews, covered", 0.95, 1),
        ("University addresses, covered", 0.8, 1),
        ("Other hotel reviews, touched", 0, 0.01),
        ("Supplement reviews, touched", 0, 0.023),
        ("Those over 300 characters, put in lower case, touched", 0, 0.03),
    ],
)
def test_real_text_keeps_its_figures(real, measure, low, high):
    assert low <= share(real[measure]) <= high


@pytest.mark.parametrize("row", FAULTS, ids=lambda row: row["text"])
def test_fault_stays_mended(row):
    text = row["text"]
    marked = {at for found in Scanner(["PERSON", "ADDRESS"]).find(text) for at in range(found.start, found.end)}

    def places(value):
        return set(range(text.rindex(value), text.rindex(value) + len(value)))

    assert [value for value in row["must_hide"] if not places(value) <= marked] == []
    assert [value for value in row["must_keep"] if places(value) & marked] == []
    for cut in range(0, len(text), 3):
        assert_same_as_whole(Scanner(), [text[:cut], text[cut:]])


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Kardiyoloji"}',
        '{"name": "Vadesiz USD"}',
        '{"name": "Parol"}',
        '{"fullName": {"type": "string"}, "soyad": "yok"}',
        "Behçet hastasıyım",
        "Oğlum Down sendromlu",
        "Türk Kızılay için bağış",
        "Original Answer: yok\nNew Context: yok",
    ],
)
def test_thing_is_no_person(text):
    assert Scanner(["PERSON"]).find(text) == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ('{"Ad soyad":"Mülâyim Vefiakurt"}', ["Mülâyim Vefiakurt"]),
        ('{"lastName": "Masa"}', ["Masa"]),
        ('{"name": "Can Kaya", "seat": "12C"}', ["Can Kaya"]),
        ('{"name": "Umut Karahan", "seat": "12C"}', ["Umut Karahan"]),
        ("slm ben hülya kartım yutuldu atmde", ["hülya"]),
        (
            "Saadet Kılıçaslan, yenidoğan mah. zambak sok. no 14",
            ["Saadet Kılıçaslan", "yenidoğan mah. zambak sok. no 14"],
        ),
        ("alıcı Nihat Korucu hürriyet mah 1742 sk no 9", ["Nihat Korucu", "hürriyet mah 1742 sk no 9"]),
        ("ayşe yılmaz cumhuriyet mah gül sok no 3", ["ayşe yılmaz", "cumhuriyet mah gül sok no 3"]),
        ('{"name": "Yılmaz Ayşe"}', ["Yılmaz Ayşe"]),
        ('{"name": "Mehmet"}', ["Mehmet"]),
        ("Merhaba Yağmur, nasılsın", ["Yağmur"]),
        ("evde kayınvalidem olcak Hatice Sönmez", ["Hatice Sönmez"]),
        ("Ahmet Taner Kışlalı Mah. Gül Sok. No:3", ["Ahmet Taner Kışlalı Mah. Gül Sok. No:3"]),
        ("mehmet akif ersoy mah gül sok no 3", ["mehmet akif ersoy mah gül sok no 3"]),
        ("Hasta: SOYLU, NERİMAN  Protokol: yok", ["SOYLU, NERİMAN"]),
        ("Adım Selin Karagöz. Dün karagöz oyunu vardı, Karagöz'e yazın.", ["Selin Karagöz", "Karagöz"]),
    ],
)
def test_name_has_its_extent(text, names):
    assert values(text) == names


def test_a_name_right_before_a_street_is_hidden_wherever_they_are_cut_apart():
    text = "Selin Karabulut Yeşiltepe Mah. Gül Sok. No:3"

    assert " ".join(values(text)) == text


@pytest.mark.parametrize("text", ["Hakan Yücel Merve Özkan Sedat Kılınç", "YILMAZ, Deniz"])
def test_names_in_a_row_are_all_hidden_wherever_they_are_cut_apart(text):
    assert " ".join(values(f"Sayın {text} Hanım")).replace(",", "") == text.replace(",", "")


@pytest.mark.parametrize(
    ("question", "reply", "found"),
    [
        ("Soyadınız?", "kuzu", ["kuzu"]),
        ("Soyadınız?", "koyun", ["koyun"]),
        ("Ne alırsınız?", "kuzu", []),
        ("Ürünün adı nedir?", "Pamuk Yastık", []),
        ("Adınız?", "vermek istemiyorum", []),
        ("Adınız ve soyadınız?", "tabii zerdeşt pirinççi", ["zerdeşt pirinççi"]),
    ],
)
def test_question_decides_a_doubtful_reply(question, reply, found):
    assert values(reply, question) == found


@pytest.mark.parametrize(
    ("word", "form"), [("kitap", "r"), ("kitabi", "r"), ("masada", "c"), ("defterlerde", "p"), ("gelmisler", "v")]
)
def test_form_of_a_word(word, form):
    assert VOCABULARY.kind(word)[FORM] == form


@pytest.mark.parametrize(
    "line",
    [
        '<message type="human">§ için 750 TL</message>',
        '<td class="cell">§</td>',
        "<row><col>§</col></row>",
        "<b>§</b> ödedi",
        '{"description": "§ kira"}',
        '{"aciklama": "FAST §"}',
        '{"title": "§ şikayeti"}',
        "12.03.2026 § 1.200,00",
        "[10:32] §: merhaba",
    ],
)
def test_a_name_of_common_words_is_found_in_what_programs_write(line):
    names = ["Defne Tuna", "Deniz Kaya", "Umut Aydın", "Barış Güneş", "Yağmur Çelik", "Mehmet Demir"]

    assert [values(line.replace("§", name)) for name in names] == [[name] for name in names]


@pytest.mark.parametrize("word", ["Müşteriye", "Şubeye", "Hastaya", "Türkçeye", "ibana", "Kuryeye"])
def test_a_word_in_the_dative_is_no_name(word):
    assert values(f"Sen bir mağaza asistanısın. {word} şunu söyle: 0532 417 28 63") == ["0532 417 28 63"]


def test_packed_layer_scores_as_its_units_would():
    rng = random.Random(0)
    for _ in range(50):
        rows = [[rng.randint(-300, 300) for _ in range(network.UNITS)] for _ in range(40)]
        units = [max(sum(column), 0) for column in zip(*rows, strict=True)]
        half = network.UNITS // 2

        assert network.score(network.ZERO + sum(map(network.packed, rows))) == sum(units[:half]) - sum(units[half:])


def test_no_scanned_name_stays_in_memory():
    assert values("Adım Xebatzorq Qwertovic") == ["Xebatzorq Qwertovic"]

    held = [each for table in vars(VOCABULARY).values() for each in gc.get_referents(table) if isinstance(each, str)]

    assert len(held) > 100_000
    assert not any("xebatzorq" in each for each in held + list(VOCABULARY.kinds))


def test_models_fit_in_the_package():
    models = Path(benchmark.__file__).parents[1] / "recognizers_tr" / "models"

    assert 0 < sum(path.stat().st_size for path in models.iterdir()) < 10_000_000


@pytest.mark.parametrize("text", ["ip adresim 85.104.22.17, seri no A12B34567", "Ad Soyad\tMüşteri No\tIBAN\tTutar"])
def test_labels_of_other_values_are_no_names_or_addresses(text):
    assert not {finding.entity for finding in Scanner().find(text)} & {"PERSON", "ADDRESS"}
