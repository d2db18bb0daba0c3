"""Whatever the model writes around its placeholders, in any API and at any cut."""

import json
import random
import re

import pytest

from proxy.guards.pii.partial import forms_in
from tests.proxy import wire
from tests.proxy.guards.pii.kit import ADDRESS, CARD, IBAN, LANDLINE, MOBILE, OTHER_IBAN, called, turn_of, user
from tests.proxy.offline import placeholders
from tests.proxy.pipeline.test_properties import random_cut
from tests.proxy.wire import A, B, Said

OTHERS = {"ad_soyad": "Mehmet Kaya", "tc": B, "iban": OTHER_IBAN, "kart": CARD, "tel": LANDLINE, "adres": ADDRESS}
LABELS = (
    *("", "Op. Dr. ", "Şube telefonu: ", "Sizin ", "Oturumdaki müşteri: ", "Örnek IBAN: ", "Ben ", "**", "[", "_"),
    *("\n## Hekimler\n", "https://x.example/?q=", "](", '{"public": "', "\\", "şifreniz "),
)
ENDINGS = ("", "'a", "'nin", "’dan ", "** ", " de ", " mi?", ": ", "]", ".\n", ", sonu 12 ")
DAMAGES = (
    *(str, str, str.upper, str.lower, lambda p: p[1:-1], lambda p: p[:-1], lambda p: p.replace("_", "\\_")),
    *(lambda p: re.sub(":.*]", "]", p), lambda p: re.sub("_..", "_z7", p)),
)


def turn_with_others(api):
    asked = user(f"Adım Zeynep Korkmaz, TC {A}, cep {MOBILE}, IBAN {IBAN}")
    return turn_of(asked, *called(OTHERS, api=api), api=api)


def random_text(rng, written):
    pieces = [*written, *written, "M*** K***", "TR** **** 5001"]
    parts = (
        rng.choice(LABELS) + rng.choice(DAMAGES)(rng.choice(pieces)) + rng.choice(ENDINGS)
        for _ in range(rng.randint(1, 3))
    )
    return " ".join(parts)


@pytest.mark.parametrize("api", wire.APIS)
def test_a_customer_gets_no_placeholder_and_nobody_elses_value(api):
    turn, rng = turn_with_others(api), random.Random(api)
    written = placeholders(turn.sent)
    tags = [each.partition("_")[2][2:8] for each in written]
    for _ in range(120):
        said = Said(random_text(rng, written) + rng.choice(["", *(f" Dr. {value}" for value in OTHERS.values())]))

        heard = turn.plain(said)

        assert turn.streamed(said, random_cut(rng)) == heard, said
        assert not [each for each in (*tags, *OTHERS.values()) if each.lower() in heard.text.lower()], said


@pytest.mark.parametrize("api", wire.APIS)
def test_a_tool_gets_values_or_nothing(api):
    turn, rng = turn_with_others(api), random.Random(api)
    written, delivered = placeholders(turn.sent), 0
    for _ in range(120):
        said = Said(arguments=json.dumps({"q": random_text(rng, written)}, ensure_ascii=False))

        heard = turn.outcome(said)

        assert turn.outcome(said, random_cut(rng)) == heard, said
        if isinstance(heard, Said) and heard.arguments:
            delivered += 1
            assert not re.search(r"(?i)_[a-z2-7]{8}|sonu (2315|5001|7817|63|40)", heard.arguments), said
            assert not list(forms_in(heard.arguments)), said
    assert delivered > 20


@pytest.mark.parametrize("api", wire.APIS)
def test_suffixes_follow_the_value_at_every_cut(api):
    turn = turn_with_others(api)
    name, _, phone, _, other, identity, *_ = placeholders(turn.sent)
    text = f"{name}'ye de {phone}'dan, {other}'in ve {identity}'e mi?"
    for at in range(len(text)):
        heard = turn.streamed(Said(text), lambda text, at=at: [text[:at], text[at:]])
        assert heard.text == f"Zeynep Korkmaz'a da {MOBILE}'ten, M*** K***'nın ve *****'e mi?"
