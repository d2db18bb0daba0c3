import random

import phonenumbers
import pytest
from stdnum import iban, luhn
from stdnum.tr import tckimlik, vkn

from recognizers_tr import ENTITIES, find, synthetic


def test_records_are_complete_valid_and_seeded():
    for seed in range(50):
        record = synthetic.record(random.Random(seed))

        assert record == synthetic.record(random.Random(seed))
        assert len(record) == 10
        assert set(record) < set(synthetic.ENTITIES)
        assert tckimlik.is_valid(record["TCKN"])
        assert vkn.is_valid(record["VKN"])
        assert iban.is_valid(record["IBAN"])
        assert luhn.is_valid(record["CARD"])
        assert phonenumbers.is_valid_number(phonenumbers.parse(record["PHONE"], "TR"))


@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("entity", ENTITIES)
def test_most_generated_values_are_covered_whole(entity, hard):
    rng = random.Random(0)
    samples = [synthetic.sentence(rng, entity, hard=hard) for _ in range(100)]

    caught = [any(f.start <= s.start and s.end <= f.end for f in find(s.text)) for s in samples]

    assert sum(caught) >= (85 if hard or entity == "PERSON" else 97)


def test_sample_keeps_its_text_out_of_its_repr():
    sample = synthetic.sentence(random.Random(0), "TCKN", hard=False)

    assert sample.text[sample.start : sample.end] not in repr(sample)
