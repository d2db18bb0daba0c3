import json

import pytest

from proxy.guards.pii.honorifics import given_names
from tests.proxy import wire
from tests.proxy.guards.pii.kit import assistant, called, turn_of, user
from tests.proxy.offline import placeholders
from tests.proxy.wire import Said


@pytest.mark.parametrize(
    ("name", "given"),
    [
        ("Gamze Yurtsever", "Gamze"),
        ("İbrahim Halil Kurtuluş", "İbrahim Halil"),
        ("Ali Can Demir", "Ali Can"),
        ("Ayşe Yılmaz Demir", "Ayşe"),
        ("Yılmaz, Ayşe", "Ayşe"),
        ("ÖZTÜRK AYŞE", "ÖZTÜRK AYŞE"),
        ("A. Kaya", "A. Kaya"),
        ("Cevdet", "Cevdet"),
    ],
)
def test_the_surname_is_left_out(name, given):
    assert given_names(name) == given


@pytest.mark.parametrize("api", wire.APIS)
def test_an_honorific_follows_the_given_name_at_every_cut(api):
    turn = turn_of(user("Adım Burak Çetinkaya"), *called({"ad_soyad": "Mehmet Kaya"}, api=api), api=api)
    own, other = placeholders(turn.sent)
    text = f"**{own}** Bey, {own} Beyoğlu'nda; {other} Bey'e {own}'e {own} Bey"
    for at in range(len(text)):
        heard = turn.streamed(Said(text), lambda text, at=at: [text[:at], text[at:]])
        assert heard.text == "**Burak** Bey, Burak Çetinkaya Beyoğlu'nda; M*** K*** Bey'e Burak Çetinkaya'ya Burak Bey"


def test_a_tool_gets_the_whole_name():
    turn = turn_of(user("Adım Burak Çetinkaya"))
    heard = turn.hear(Said(arguments=json.dumps([f"{placeholders(turn.sent)[0]} Bey"])))
    assert json.loads(heard.arguments) == ["Burak Çetinkaya Bey"]


@pytest.mark.parametrize("name", ["Burak Çetinkaya", "Umut Er", "İbrahim Halil Kurtuluş"])
def test_a_given_name_returns_as_the_placeholder_of_the_full_one(name):
    asked, own = user(f"Adım {name}"), {"customer": {"PERSON": [name]}}
    turn = turn_of(asked, assistant(f"Merhaba {given_names(name)} Bey, buyurun."), user("Peki"), own=own)
    assert turn.sent["messages"][2]["content"] == f"Merhaba {placeholders(turn.sent)[0]} Bey, buyurun."


def test_a_given_name_that_two_share_is_masked_and_not_guessed():
    turn = turn_of(user("Adım Burak Çetinkaya, alıcı Burak Korkmaz"), assistant("Burak Bey, onay?"), user("Evet"))
    returned = turn.sent["messages"][2]["content"]
    assert "Burak" not in returned
    assert turn.hear(returned.replace(" Bey", "")).text == "Burak, onay?"


def test_a_given_name_in_the_history_uncovers_nobody():
    turn = turn_of(user("Bak"), *called({"ad_soyad": "Mehmet Kaya"}), assistant("Mehmet Bey mi?"), user("Evet"))
    assert turn.hear(placeholders(turn.sent)[0]).text == "M*** K***"
