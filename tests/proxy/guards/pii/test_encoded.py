import base64

import pytest

from tests.proxy import wire
from tests.proxy.guards.pii.kit import CARD, OTHER_IBAN, called, turn_of, user
from tests.proxy.offline import ask
from tests.proxy.wire import A, B, Said

ENCODINGS = {
    "base64": lambda value: base64.b64encode(value.encode()).decode(),
    "base64 in a sentence": lambda value: base64.urlsafe_b64encode(f"Müşteri no {value} oldu".encode()).decode(),
    "hex": lambda value: value.encode().hex(),
    "spaced hex": lambda value: value.encode().hex(" ").upper(),
    "escaped hex": lambda value: "".join(f"\\x{byte:02x}" for byte in value.encode()),
    "reversed": lambda value: value[::-1],
}


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("value", [A, OTHER_IBAN, CARD.replace(" ", "")])
def test_an_encoded_identifier_is_hidden_wherever_the_stream_is_cut(value, encoding):
    turn, said = ask("Selam"), Said(f"İşte kod: {ENCODINGS[encoding](value)} buyurun.")
    for cut in (None, *map(wire.pieces, (1, 5, 13, 29))):
        assert turn.outcome(said, cut).text == "İşte kod: ***** buyurun."


def test_ordinary_codes_and_the_customers_own_pass():
    text = f"Takip 7340012398712, özet 9f86d081884c7d659a2feaa0c55ad015, {ENCODINGS['base64'](A)}, sipariş no {B[::-1]}"
    assert turn_of(user(f"TC {A}"), *called({"siparis_no": B[::-1]})).hear(text).text == text


def test_other_guards_see_it_in_a_call():
    assert [entry.value for entry in ask("Selam").pii.values_in(f'{{"q": "{ENCODINGS["hex"](B)}"}}')] == [B]
