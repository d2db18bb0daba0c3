import random
import re
import tracemalloc
from itertools import pairwise

import pytest

from recognizers_tr import ENTITIES, Known, Scanner, find, synthetic
from tests.conftest import shared
from tests.recognizers_tr.test_forms import FOUND, LEFT_ALONE

SENTENCES = [re.sub("[«»]", "", row) for rows in FOUND.values() for row in rows] + LEFT_ALONE
# The pieces at which a decision may hang on what comes next.
FRAGMENTS = (
    "[TCKN_abcd2345] [PERSON_ \\n \\u0131 \\ &nbsp; <b> % \x1b[0m | \u200b \u0301 ( + ** tr TR te re "
    "at et nokta @ . , \n ' - "
    "bir yüz beş çift tane artı 0 90 532 34 ab U 12345678 Mah. sokak no kat istanbul, Kadıköy adresim gmail com "
    "daire oda Üniversitesi Kampüsü ilçesinde, ad;soyad\n ; taxNo van der MS- kodu "
    "Bey adım Sayın Ali Kaya ali kaya Zorba plaka tc pasaport 😀 Иван"
).split(" ")


def streamed(scanner, chunks, known=None):
    stream = scanner.stream(known)
    return [piece for chunk in chunks for piece in stream.feed(chunk)] + stream.close()


def assert_same_as_whole(scanner, chunks, known=None):
    text = "".join(chunks)
    pieces, whole = streamed(scanner, chunks, known), scanner.find(text, known)

    assert "".join(piece for piece, _ in pieces) == text
    assert [(piece, f) for piece, f in pieces if f] == [(text[f.start : f.end], f) for f in whole]
    assert all(f.start < f.end for f in whole)
    assert all(left.end <= right.start for left, right in pairwise(whole))


def jumble(rng, customer):
    parts = []
    for _ in range(rng.choice((3, 10, 30, 150))):
        entity = rng.choice(list(customer))
        value = synthetic.spell(rng, entity, customer[entity], hard=rng.random() < 0.6)
        parts += rng.choices((rng.choice(SENTENCES), value, rng.choice(FRAGMENTS)), (3, 4, 13))
        parts.append(rng.choice(("", " ", " ", " ", ", ")))
    return "".join(parts)


@pytest.mark.parametrize("seed", range(120))
def test_any_chunking_of_any_text_gives_the_findings_of_the_whole(seed):
    rng, known = random.Random(seed), Known()
    customer = {entity: synthetic.value(rng, entity) for entity in synthetic.ENTITIES}
    for entity in rng.sample(synthetic.ENTITIES, rng.choice((0, 3, 10))):
        known.add(entity, customer[entity])
    text, chunks, longest = jumble(rng, customer), [], rng.choice((1, 4, 16, 300))
    while text:
        size = rng.randint(1, longest)
        chunks.append(text[:size])
        text = text[size:]

    assert_same_as_whole(Scanner(allow=[customer["PHONE"]] * (seed % 2)), chunks, known)


@pytest.mark.parametrize("text", SENTENCES)
def test_every_single_cut_gives_the_findings_of_the_whole(text):
    scanner = Scanner()
    for cut in range(len(text) + 1):
        assert_same_as_whole(scanner, [text[:cut], text[cut:]])


@pytest.mark.parametrize("opening", ["T R ", "TR-", " te re ", "(+90 ", " artı doksan ", " O"])
def test_what_opens_a_known_number_is_held_for_it(opening):
    known = Known()
    known.add("IBAN", "TR330006100519786457841326")
    known.add("PHONE", "05321234567")
    text = f"ali@ornek.org{opening}330006100519786457841326 ve{opening}532) 123 45 67"

    for cut in range(len(text)):
        assert_same_as_whole(Scanner(["EMAIL"]), [text[:cut], text[cut:]], known)


def held_after_each_chunk(text, size):
    stream, held = Scanner().stream(), 0
    for start in range(0, len(text), size):
        chunk = text[start : start + size]
        held += len(chunk) - sum(len(piece) for piece, _ in stream.feed(chunk))
        yield held


@pytest.mark.parametrize(
    "unit", ["1", "1 ", " ", "@", "a", "a.", "Ali ", "Aa ", "beş yüz ", "mah no 1 ", "[A", "\u200b", "1\u200b", "\\"]
)
def test_held_text_is_bounded_on_hostile_input(unit):
    assert max(held_after_each_chunk(unit * (12_000 // len(unit)), 500)) < 4000


def test_prose_is_held_back_by_a_few_words():
    prose = shared("data/ud-turkish-boun/dev.txt").read_text(encoding="utf-8").replace("\n", " ")
    held = list(held_after_each_chunk(prose, 8))

    assert sum(held) / len(held) <= 20


def test_scanning_keeps_nothing():
    rng = random.Random(0)
    texts = [synthetic.sentence(rng, entity, hard=False).text for entity in ENTITIES * 60]
    for text in texts[:500]:
        find(text)
    tracemalloc.start()
    for text in texts[500:]:
        find(text)
    kept = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()

    assert kept < 20_000


def test_closed_stream_takes_no_more_text():
    stream = Scanner().stream()
    stream.close()

    assert stream.close() == []
    with pytest.raises(ValueError, match="closed"):
        stream.feed("a")
