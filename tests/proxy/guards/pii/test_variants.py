"""The customer's own name and address, as other systems write them."""

import json

import pytest

from tests.proxy.guards.pii.kit import MOBILE, assistant, called, echoed, turn_of, user
from tests.proxy.offline import placeholders
from tests.proxy.wire import Said

HOME = "Caferağa Mah. Moda Cad. No:41 D:6 Kadıköy/İstanbul"
OWN = {"customer": {"PERSON": ["Ayşe Yılmaz"], "ADDRESS": [HOME], "PHONE": [MOBILE]}}


def turn_with(*results, own=OWN):
    calls = [item for at, result in enumerate(results) for item in called(result, id=f"c{at}")]
    return turn_of(user("Bakar mısın?"), *calls, own=own)


@pytest.mark.parametrize(
    "result",
    [
        {"first_name": "Ayşe", "last_name": "Yılmaz"},
        {"soyad": "YILMAZ", "ad": "AYŞE"},
        "Adı: Ayşe\nSoyadı: Yılmaz",
        {"name": "YILMAZ, Ayşe"},
        {"name": "Ayse Yilmaz"},
        {"greeting": "Hoş geldin Ayşe"},
        "Sayın Ayşe Hanım, puanınız 120.",
        {"adres": "Caferağa Mah. Moda Cad. No:41 D:6"},
        {"adres": "CAFERAĞA MAH. MODA CAD. NO:41 D:6 34710 KADIKÖY İSTANBUL"},
    ],
)
def test_it_is_masked_and_shown_to_them(result):
    turn = turn_with(result)
    assert not [word for word in ("Ayşe", "AYŞE", "Ayse", "Yılmaz", "YILMAZ", "Moda", "MODA") if word in turn.raw_sent]
    assert echoed(turn) == (result if isinstance(result, str) else json.dumps(result, ensure_ascii=False))


@pytest.mark.parametrize(
    "result",
    [
        {"ad": "Ayşe", "soyad": "Kaya"},
        {"alici": "Ayşe"},
        {"name": "Yılmaz Ayşe"},
        {"adres": HOME.replace("D:6", "D:7")},
        {"adres": "Caferağa Mah. Moda Cad. No:41"},
    ],
)
def test_what_may_be_somebody_elses_is_not(result):
    assert not [word for word in ("Ayşe", "Kaya", "Moda") if word in echoed(turn_with(result))]


@pytest.mark.parametrize("step", [1, -1])
def test_a_relative_keeps_the_surname_to_themselves(step):
    people = [{"ad": "Ayşe", "soyad": "Yılmaz"}, {"ad": "Mehmet", "soyad": "Yılmaz"}]
    assert json.loads(echoed(turn_with(people[::step])))[::step] == [people[0], {"ad": "M***", "soyad": "Y***"}]


def test_a_given_name_that_somebody_else_bears_is_not_taken_for_theirs():
    assert echoed(turn_with({"alici": "Ayşe Kaya"}, "Hoş geldin Ayşe")) == "Hoş geldin A***"


@pytest.mark.parametrize("text", ["Hoş geldin Mehmet", "Not: dün Mehmet aradı", "MEHMET kira", "Mehmet'e kira"])
def test_a_tool_does_not_give_the_given_name_of_a_masked_one_away(text):
    for results in ([{"alici": "Mehmet Kaya"}, text], [{"alici": "Mehmet Kaya", "not": text}]):
        turn = turn_with(*results, own=None)
        assert "mehmet" not in (turn.raw_sent + echoed(turn)).lower()


@pytest.mark.parametrize(("name", "text"), [("Deniz Kaya", "Deniz manzaralı oda"), ("Ayşe Kaya", "Ayşe Kadın fasulye")])
def test_a_word_that_is_spelled_like_it_is_left_alone(name, text):
    assert text in turn_with({"alici": name}, text, own=None).raw_sent


def test_the_model_may_call_the_customer_by_their_given_name():
    assert turn_of(user("Selam"), own=OWN).hear("Ayşe Hanım, Fatma Hanım").text == "Ayşe Hanım, F*** Hanım"


def test_an_argument_gets_the_spelling_that_a_result_had_under_its_key():
    turn = turn_with({"msisdn": "905324172863"})
    (line,) = placeholders(turn.sent)
    heard = turn.hear(Said(arguments=json.dumps({"msisdn": line, "note": line})))
    assert json.loads(heard.arguments) == {"msisdn": "905324172863", "note": MOBILE}


def test_a_date_and_a_plate_are_no_identity_number():
    asked = assistant("T.C. kimlik numaranızı, doğum tarihinizi ve plakanızı yazar mısınız?")
    turn = turn_of(user("Teklif"), asked, user("46820315986 07.09.1991 55 AEF 216"))
    assert [each[1:].rpartition("_")[0] for each in placeholders(turn.sent)] == ["TCKN", "BIRTH_DATE", "PLATE"]
