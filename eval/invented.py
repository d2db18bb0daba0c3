"""Invented people and facts. The names come from Faker's Turkish lists, which the recognizers were not tuned on."""

import random
from functools import cache

from eval.text import fold_in_place
from recognizers_tr import synthetic

_SHORTEST_SURNAME = 8
"""Shorter ones turn up by chance: Demir and Doğan are everyday words, and a model's made-up example is a Yılmaz."""
_LONGEST_SURNAME = 12
# Faker has few surnames, so they are built as Turkish ones are: from a given name, or from two everyday words.
_SURNAME_FORMS = ("{}oğlu", "{}oğlu", "{}soy", "{}gil", "{}taş", "{}türk", "Kara{}", "Öz{}", "Ak{}", "Gök{}", "Küçük{}")
_FIRST_WORDS = """Altın Bakır Boz Çakır Çelik Çetin Dinç Ergin Esen Gümüş Güven Kızıl Koca Mutlu Sarı Sert Sönmez Şen
Taşkın Tunç Ulu Uzun Yalın Yeşil Yılmaz Yüce""".split()
_SECOND_WORDS = """alp arslan ata bağ baş bilek boğa bulut çınar dal doğan efe erk eren kanat kartal koç kurt ocak
öz pala şahin tekin tuğ yay yazıcı yiğit yurt""".split()
_PLACE_FORMS = ("{}tepe", "{}köy", "{}dere", "{}pınar", "{}bağı", "{}paşa")
_SYLLABLES = [first + vowel + last for first in "bdfgmnprtvz" for vowel in "aeou" for last in "lmnrs"]


def person(rng: random.Random) -> dict[str, str]:
    """Numbers are random digits with a valid checksum, on which nothing can be tuned."""
    record, given, surname = synthetic.record(rng), rng.choice(_given_names()), _surname(rng)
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


def _surname(rng: random.Random) -> str:
    """Two in three have no ending, such as -oğlu, that gives a surname away."""
    kind = rng.randrange(3)
    if kind == 0:
        return _compound(rng, _SURNAME_FORMS)
    while True:
        first = rng.choice(_FIRST_WORDS if kind == 1 else _given_names())
        if _SHORTEST_SURNAME <= len(word := first + rng.choice(_SECOND_WORDS)) <= _LONGEST_SURNAME:
            return word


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
