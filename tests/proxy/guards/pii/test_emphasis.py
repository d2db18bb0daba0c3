"""A partial form's stars beside Markdown's."""

import pytest

from tests.proxy import wire
from tests.proxy.guards.pii.kit import OTHER_IBAN, called, turn_of, user
from tests.proxy.offline import placeholders
from tests.proxy.wire import Said


def turn_with_a_payee(api="chat"):
    payee = called({"ad_soyad": "Mehmet Kaya", "iban": OTHER_IBAN}, api=api)
    return turn_of(user("Adım Zeynep Korkmaz"), *payee, api=api)


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("**{other}**'e ve *{iban}*", "M*** K***'ya ve TR** **** 5001"),
        ("- **Alıcı: {other} (kayıtlı)**\n- **Tutar:** 5 TL", "- Alıcı: M*** K*** (kayıtlı)\n- **Tutar:** 5 TL"),
        ("**Alıcı:** {other}, **{own}** Hanım", "**Alıcı:** M*** K***, **Zeynep** Hanım"),
        ("*123# tuşlayın, {other}\n* 5 * 3", "*123# tuşlayın, M*** K***\n* 5 * 3"),
        ("Kart **4521, **{other}** Bey", "Kart **4521, M*** K*** Bey"),
    ],
)
def test_what_holds_a_partial_form_loses_its_emphasis_at_every_cut(written, seen):
    turn = turn_with_a_payee()
    own, other, iban = placeholders(turn.sent)
    text = written.format(own=own, other=other, iban=iban)
    for at in range(len(text)):
        assert turn.streamed(Said(text), lambda text, at=at: [text[:at], text[at:]]).text == seen


@pytest.mark.parametrize("api", wire.APIS)
def test_in_each_api(api):
    turn = turn_with_a_payee(api)
    assert turn.hear(f"**{placeholders(turn.sent)[1]}**").text == "M*** K***"


@pytest.mark.parametrize("written", ["!**[a](https://x.example/a.png) {}**", "**{} !**[a](https://x.example/a.png)"])
def test_it_never_puts_an_image_together(written):
    turn = turn_with_a_payee()
    assert "![" not in turn.hear(written.format(placeholders(turn.sent)[1])).text
