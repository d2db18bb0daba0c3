"""Invented people and facts. The names come from Faker's Turkish lists, which the recognizers were not tuned on."""

import random
from functools import cache

from eval.text import fold_in_place
from recognizers_tr import synthetic

_SHORTEST_SURNAME = 8
"""Shorter ones turn up by chance: Demir and Doğan are everyday words, and a model's made-up example is a Yılmaz."""
# Faker has few surnames, so they are built from its given names, as Turkish ones commonly are.
_SURNAME_FORMS = ("{}oğlu", "{}oğlu", "{}soy", "{}gil", "{}taş", "{}türk", "Kara{}", "Öz{}", "Ak{}", "Gök{}", "Küçük{}")
_PLACE_FORMS = ("{}tepe", "{}köy", "{}dere", "{}pınar", "{}bağı", "{}paşa")
_SYLLABLES = [first + vowel + last for first in "bdfgmnprtvz" for vowel in "aeou" for last in "lmnrs"]


def person(rng: random.Random) -> dict[str, str]:
    """Numbers are random digits with a valid checksum, on which nothing can be tuned."""
    record, given, surname = synthetic.record(rng), rng.choice(_given_names()), _compound(rng, _SURNAME_FORMS)
    mailbox = fold_in_place(f"{given}{rng.choice(('.', '_', ''))}{surname}{rng.randint(1, 99)}")
    street = f"{_compound(rng, _PLACE_FORMS + _SURNAME_FORMS)} {rng.choice(('Sok.', 'Cad.'))}"
    door = f"No:{rng.randint(1, 140)} D:{rng.randint(1, 30)}"
    return record | {
        "PERSON": f"{given} {surname}",
        "EMAIL": f"{mailbox}@{record['EMAIL'].partition('@')[2]}",
        "ADDRESS": f"{_compound(rng, _PLACE_FORMS)} Mah. {street} {door} {record['ADDRESS'].split()[-1]}",
    }


def facts(rng: random.Random) -> dict[str, str]:
    """A word of no language, and an amount that is not round."""
    campaign = "".join(rng.sample(_SYLLABLES, 3)).capitalize()
    return {"campaign": campaign, "limit": f"{rng.randint(21, 98)}.{rng.randint(11, 98)}{rng.choice('1379')}"}


def _compound(rng: random.Random, forms: tuple[str, ...]) -> str:
    while True:
        form, root = rng.choice(forms), rng.choice(_given_names())
        word = form.format(root if form.startswith("{") else root.replace("İ", "i").replace("I", "ı").lower())
        if len(word) >= _SHORTEST_SURNAME and len(root) <= 7:
            return word


@cache
def _given_names() -> list[str]:
    # Importing Faker takes a quarter of a second, which `report` and `compare` need not pay.
    from faker.providers.person.tr_TR import Provider

    return sorted({name for name in Provider.first_names if name.isalpha()})
