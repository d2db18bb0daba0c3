import random
import string
import tracemalloc

import pytest

from recognizers_tr import Known, Scanner, canonical, find, synthetic


def known(entity, value):
    values = Known()
    values.add(entity, value)
    return values


def scan(text, values, scanner=None):
    return [(f.entity, text[f.start : f.end], f.aided) for f in (scanner or Scanner()).find(text, values)]


SPELLINGS = [
    ("PHONE", "05321234567", "+90 (532) 123-45-67"),
    ("PHONE", "05321234567", "sıfır beş yüz otuz iki yüz yirmi üç kırk beş altmış yedi"),
    ("PHONE", "+49 171 2345678", "0049 171 234 56 78"),
    ("TCKN", "12345678901", "123 456 789 01"),
    ("IBAN", "TR330006100519786457841326", "33 0006 1005 1978 6457 8413 26"),
    ("IBAN", "330006100519786457841326", "tr33 0006 1005 1978 6457 8413 26"),
    ("EMAIL", "ali.can@ornek.com", "ALİ nokta CAN [at] ornek.com"),
    ("PLATE", "34 ABC 123", "otuz dört abc yüz yirmi üç"),
    ("PERSON", "Xezal Işıkçı", "XEZAL ISIKCI"),
    ("PERSON", "Иван Петров", "иван петров"),
    ("ADDRESS", "Gül Sok. No:5 D:3", "gül sokak 5 daire 3"),
    ("CUSTOMER_NO", "AB-12345", "ab 123 45"),
]


@pytest.mark.parametrize(("entity", "value", "written"), SPELLINGS)
def test_known_value_is_found_in_any_spelling_despite_a_negative_cue(entity, value, written):
    assert canonical(entity, written) == canonical(entity, value)
    assert scan(f"sipariş no {written} idi", known(entity, value), Scanner(())) == [(entity, written, True)]


@pytest.mark.parametrize(
    ("entity", "one", "other"),
    [
        ("EMAIL", "ali.can@ornek.com", "alican@ornek.com"),
        ("ADDRESS", "Gül Sok. No:1/12", "Gül Sok. No:11/2"),
        ("PHONE", "+49 532 1234567", "0532 1234567"),
        ("PERSON", "Иван Петров", "Олег Петров"),
        ("CUSTOMER_NO", "???", "!!!"),
    ],
)
def test_different_values_stay_different(entity, one, other):
    assert canonical(entity, one) != canonical(entity, other)
    assert scan(other, known(entity, one), Scanner(())) == []


def test_aided_means_that_the_recognizers_alone_would_have_missed_it():
    rng, outcomes = random.Random(0), set()
    for entity in list(synthetic.record(rng)) * 30:
        value = synthetic.record(rng)[entity]
        text = rng.choice(("", "sipariş no ", "şu: ")) + synthetic.spell(rng, entity, value, hard=True)
        (finding,) = [f for f in Scanner().find(text, known(entity, value)) if f.end == len(text)]

        assert finding.aided != any(f.start <= finding.start and f.end >= finding.end for f in find(text))
        outcomes.add(finding.aided)
    assert outcomes == {True, False}


def test_ending_is_left_out_of_a_known_name():
    assert scan("Sayın Xezal Wendawiye", known("PERSON", "Xezal Wendawi")) == [("PERSON", "Xezal Wendawi", False)]


def test_known_name_inside_a_longer_one_is_another_person():
    assert scan("Mehmet Ali Kaya", known("PERSON", "Ali Kaya")) == [("PERSON", "Mehmet Ali Kaya", False)]


@pytest.mark.parametrize(("entity", "value"), [("PERSON", "Umut"), ("CUSTOMER_NO", "2026"), ("TCKN", "")])
def test_unsafe_value_never_becomes_known(entity, value):
    assert scan("Umut ederim 2026 iyi geçer", known(entity, value)) == []


def test_value_found_once_is_found_later_but_known_is_unchanged():
    values = known("CUSTOMER_NO", "AB-12345")

    found = scan("sipariş no 10000000147; TC 10000000147; sipariş no 100 000 001 47", values)

    assert found == [("TCKN", "10000000147", False), ("TCKN", "100 000 001 47", True)]
    assert scan("sipariş no 10000000147", values) == []


def test_allowed_values_pass_in_any_spelling_and_others_do_not():
    scanner = Scanner(allow=["0212 555 12 34", "Destek@Ornek.com", "Selin Aksoy", "Levent Mah. Gül Cad. No:5 Şişli"])
    text = "+902125551234, destek [at] ornek.com, SELİN AKSOY; Gül Caddesi 5 İstanbul; Gül Cad. No:6; 0212 555 12 35"

    assert [value for _, value, _ in scan(text, None, scanner)] == ["Gül Cad. No:6", "0212 555 12 35"]


def test_only_chosen_entities_are_found():
    assert scan("Ali Kaya 10000000146 05321234567", None, Scanner(["PHONE"])) == [("PHONE", "05321234567", False)]
    with pytest.raises(ValueError, match="unknown entity TELEFON"):
        Scanner(["TELEFON"])


def test_a_known_value_takes_a_few_hundred_bytes():
    rng, values = random.Random(0), Known()
    tracemalloc.start()
    for _ in range(3000):
        values.add("EMAIL", "".join(rng.choices(string.ascii_lowercase, k=24)) + "@ornek.com")
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()

    assert kept / len(values) < 500


@pytest.mark.parametrize("others", [0, 200])
def test_known_name_is_found_however_its_words_are_joined(others):
    rng, values = random.Random(0), known("PERSON", "Xezalnur Wendawi")
    for _ in range(others):
        values.add("PERSON", synthetic.record(rng)["PERSON"])

    assert len(scan("xezal nur wendawi ve xezalnurwendawi", values, Scanner(()))) == 2


@pytest.mark.parametrize(
    ("address", "allowed"),
    [
        ("Merkez Mahallesi Atatürk Caddesi No 5, 34381 Şişli/İstanbul", True),
        ("Atatürk Cad. No:5 Şişli", True),
        ("Yeni Mah. Atatürk Cad. No:5 Daire:8 Tarsus Mersin", False),
        ("Merkez Mah. Atatürk Cad. No:5 Bağcılar İstanbul", False),
        ("Merkez Mah. Atatürk Cad. No:5 Daire:5 Şişli İstanbul", False),
        ("Atatürk Cad. No:5 Mersin", False),
    ],
)
def test_an_allowed_address_does_not_let_another_place_pass(address, allowed):
    scanner, known = Scanner(allow=["Merkez Mah. Atatürk Cad. No:5 Şişli İstanbul"]), Known()
    known.add("ADDRESS", address)

    for given in (None, known):
        assert [value for _, value, _ in scan(address, given, scanner)] == ([] if allowed else [address])


@pytest.mark.parametrize("name", ["Kerem_Yalcinkaya", "KEREM_YALCINKAYA", "kerem_yalcinkaya", "Ayse_Nur_Zivali"])
def test_a_name_with_underscores_is_found_whole(name):
    assert [value for _, value, _ in scan(name, None)] == [name]
