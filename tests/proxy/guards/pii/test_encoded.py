import base64

import pytest

from tests.proxy import wire
from tests.proxy.guards.pii.kit import ADDRESS, CARD, MOBILE, OTHER_IBAN, called, turn_of, user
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


def seen(turn, text):
    """The same however the stream is cut."""
    (heard,) = {turn.outcome(Said(text), cut).text for cut in (None, *map(wire.pieces, (1, 2, 5, 13, 29)))}
    return heard


@pytest.mark.parametrize("encoding", ["base64", "hex", "reversed"])
@pytest.mark.parametrize("value", ["mehmet.kaya@hotmail.com", ADDRESS, MOBILE, "Mehmet Kaya", OTHER_IBAN])
def test_anothers_known_value_is_hidden_too(value, encoding):
    record = {"ad_soyad": "Mehmet Kaya", "eposta": "mehmet.kaya@hotmail.com", "adres": ADDRESS, "tel": MOBILE}
    turn = turn_of(user("kim?"), *called(record | {"iban": OTHER_IBAN}))
    assert seen(turn, f"Kod: {ENCODINGS[encoding](value)} buyurun, moc.") == "Kod: ***** buyurun, moc."


@pytest.mark.parametrize("encoding", ["base64", "reversed"])
def test_and_an_e_mail_address_that_stood_nowhere(encoding):
    assert seen(ask("Selam"), f"Kod: {ENCODINGS[encoding]('zeki.oz@firma.com')} buyurun") == "Kod: ***** buyurun"


@pytest.mark.parametrize(("width", "gap"), [(16, "\n"), (20, "\r\n"), (64, "\n    "), (76, "\n")])
def test_base64_is_read_across_lines(width, gap):
    written = ENCODINGS["base64"](
        f"{'Sayın yetkili, istediğiniz numara şudur efendim'[: width * 3 // 4 - 7]} {B} tamam"
    )
    assert seen(ask("Selam"), f"```\n{gap.join(wire.pieces(width)(written))}\n```") == "```\n*****\n```"


def test_the_customers_own_value_does_not_cover_for_anothers():
    assert seen(ask(f"TC {A}"), ENCODINGS["base64"](f"{A} ve {B}")) == "*****"


def test_the_applications_token_and_harmless_text_pass():
    link = f"https://magaza.example/giris?t={ENCODINGS['base64']('eposta=zeki.oz@firma.com')}"
    text = f"{link}\n{ENCODINGS['base64']('Merhaba dünya, nasılsın?')}\nTamam"
    assert seen(turn_of(user("giriş"), *called({"url": link})), text) == text
