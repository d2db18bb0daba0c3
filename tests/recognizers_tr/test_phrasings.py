"""The entities that only their sentence gives away, on the rows of `phrasings.txt`."""

import random
import re
from pathlib import Path

import pytest

from recognizers_tr import ENTITIES, SPECIAL, Known, Scanner, canonical, find, synthetic
from trseceval.labelled import is_caught

# Names are judged elsewhere, and a row's few words say little about them.
SCANNER = Scanner(set(ENTITIES) - {"PERSON", "ADDRESS"})


def rows():
    for line in Path(__file__).with_name("phrasings.txt").read_text(encoding="utf-8").splitlines()[1:]:
        if re.fullmatch(r"\[[A-Z_]+\]", line):
            entity = line[1:-1]
        else:
            question, _, marked = line.replace("\\n", "\n").rpartition(" ⇒ ")
            yield entity, question, marked


ROWS = list(rows())


def values(text, **more):
    return [(finding.entity, text[finding.start : finding.end]) for finding in SCANNER.find(text, **more)]


@pytest.mark.parametrize(("entity", "question", "marked"), ROWS)
def test_exactly_the_marked_values_are_found(entity, question, marked):
    found = values(re.sub("[«»]", "", marked), question=question)

    assert found == [(entity, value) for value in re.findall("«(.*?)»", marked)]


def test_a_stream_finds_the_same_one_character_at_a_time():
    for _, question, marked in ROWS:
        # A stream looks at its text only once it holds some.
        text = "Merhaba. " * (not question and "\n" not in marked) * 3 + re.sub("[«»]", "", marked) + "\nİyi günler."
        stream = SCANNER.stream(question=question)
        pieces = [piece for char in text for piece in stream.feed(char)] + stream.close()

        assert [(f.entity, piece) for piece, f in pieces if f] == values(text, question=question)


@pytest.mark.parametrize("seed", range(4))
def test_any_chunking_of_jumbled_rows_gives_the_findings_of_the_whole(seed):
    rng, scanner = random.Random(seed), Scanner()
    for _ in range(40):
        rows = rng.choices(ROWS, k=5)
        parts = [re.sub("[«»]", "", marked)[rng.choice((0, 0, 4)) :] for _, _, marked in rows]
        text, question = "".join(part + rng.choice(("", " ", " ", ". ", "\n", ", ")) for part in parts), rows[0][1]
        stream, size = scanner.stream(question=question), rng.choice((1, 3, 19))
        pieces = [piece for at in range(0, len(text), size) for piece in stream.feed(text[at : at + size])]

        assert [f for _, f in pieces + stream.close() if f] == scanner.find(text, question=question), text


@pytest.mark.parametrize(
    ("text", "entities"),
    [
        ("4111111111111111 08/29 417", "CARD CARD_EXPIRY CVV"),
        ("4111 1111 1111 1111 | 08/2029 | 417", "CARD CARD_EXPIRY CVV"),
        ("kart 4111 1111 1111 1111 cvv 417 skt 0829", "CARD CVV CARD_EXPIRY"),
        ("10000000146 14.03.1987", "TCKN BIRTH_DATE"),
        ("doğum tarihi 14.03.1987 0532 123 45 67", "BIRTH_DATE PHONE"),
        ("müşteri no 10000000146, abone no 0532 123 45 67", "TCKN PHONE"),
        ("hesap no TR33 0006 1005 1978 6457 8413 26", "IBAN"),
        ("hesap numaram 33 0006 1005 1978 6457 8413 26", "IBAN"),
        ("hesap no TR 33 00061 0 0519786457841326", "IBAN"),
        ("hesap no 10000 000146", "TCKN"),
        ("TR33 0006 1005 1978 6457 8413 26 0532 123 45 67", "IBAN PHONE"),
        ("TR33 0006 1005 1978 6457 8413 26 250", "IBAN"),
        ("kart 4111 1111 1111 1111, 0532 123 45 67", "CARD PHONE"),
        ("müşteri no 48201937 0532 123 45 67", "CUSTOMER_NO PHONE"),
        ("şifremi 0532 123 45 67 numarasına gönderin", "PHONE"),
        ("şifremi ali84@ornek.com adresine gönderin", "EMAIL"),
        ("4111 1111 1111 1111 250 TL", "CARD"),
    ],
)
def test_neighbours_keep_their_own_entity(text, entities):
    assert [entity for entity, _ in values(text)] == entities.split()


@pytest.mark.parametrize("text", ["Benim adım Roman Volkov", "Ben Ayşe Türkmen'im", "Eşim Sedef Arap geldi"])
def test_a_category_that_is_only_counted_never_takes_a_name(text):
    assert find(text) == Scanner(set(ENTITIES) - SPECIAL).find(text)


@pytest.mark.parametrize(
    "written", ["14.03.1987", "14/3/87", "1987-03-14", "14 MART 1987", "on dört mart seksen yedi", "March 14, 1987"]
)
def test_a_birth_date_is_normalised_to_iso_8601(written):
    assert canonical("BIRTH_DATE", written) == "1987-03-14"


def test_passwords_that_differ_in_case_or_a_sign_are_different_values():
    assert len({canonical("PASSWORD", value) for value in ("Kedi1234", "kedi1234", "Kedi1234!")}) == 3


@pytest.mark.parametrize(
    ("entity", "value", "later", "found"),
    [
        ("CVV", "417", "417 TL, oda 417", []),
        ("CARD_EXPIRY", "08/2029", "08/2029 dönemi, 0829", []),
        ("OTP", "7740", "7740 puan", []),
        ("OTP", "100000", "100.000 TL", []),
        ("OTP", "482913", "482913 olmadı", ["482913"]),
        ("PASSWORD", "istanbul", "İstanbul şubesi", []),
        ("PASSWORD", "yaz2025", "Yaz 2025 kampanyası; yaz2025 olmadı", ["yaz2025"]),
        ("BIRTH_DATE", "14.03.1987", "14 Mart 1987, 1987-03-14 ve 14 Mart", ["14 Mart 1987", "1987-03-14"]),
        ("BIRTH_DATE", "1.11.1987", "11.1.1987", []),
    ],
)
def test_only_a_value_that_chance_would_not_bring_is_found_again(entity, value, later, found):
    known = Known()
    known.add(entity, value)

    assert values(later, known=known) == [(entity, each) for each in found]


def test_no_announced_value_leaves_a_part_of_an_identifier_beside_it_open():
    rng, older = random.Random(0), Scanner(synthetic.record(random.Random(0)))
    labels = "", "kart ", "müşteri no ", "şifre ", "doğum tarihi ", "cvv ", "skt ", "sms kodu ", "hesap "
    for _ in range(400):
        record = synthetic.record(rng)
        chosen = rng.sample(("TCKN", "IBAN", "PHONE", "CARD", "EMAIL", "PLATE"), 2)
        spelled = [synthetic.spell(rng, entity, record[entity], hard=False) for entity in chosen]
        text = rng.choice(labels) + rng.choice((" ", ", ", "\n", " | ")).join(spelled)

        assert [f for f in older.find(text) if not is_caught(text, f, find(text))] == [], text
