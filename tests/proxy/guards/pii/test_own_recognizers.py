import asyncio
import threading

import pytest
import spacy
from presidio_analyzer import EntityRecognizer
from spacy.training import Example

from proxy.errors import UserError
from tests.proxy import wire
from tests.proxy.conftest import eventually
from tests.proxy.offline import ask, placeholders
from tests.proxy.wire import A, Said

RECOGNIZERS = [
    {"entity": "CUSTOMER_NO", "pattern": r"\bMS-\d{3} \d{3}\b"},
    {"entity": "PROJECT", "deny_list": ["Mavi Balina"]},
]


class Waiting(EntityRecognizer):
    entered, release = threading.Event(), threading.Event()

    def __init__(self):
        super().__init__(["WAITING"])

    def load(self):
        pass

    def analyze(self, text, entities, nlp_artifacts):
        if "bekle" in text:
            self.entered.set()
            self.release.wait(30)
        return []


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory):
    """Trained to find names that no word list has."""
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("tr")
    nlp.add_pipe("ner")
    examples = [
        Example.from_dict(
            nlp.make_doc(f"{before}{name}{after}"), {"entities": [(len(before), len(before + name), "PERSON")]}
        )
        for name in ("Zorlax Qumbeth", "Turuncu Balon", "Xanthe Przyb")
        for before, after in (("Dün ", " şubeye geldi."), ("Paketi ", " getirdi."), ("", " bizi aradı."))
    ]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(25):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(folder := tmp_path_factory.mktemp("pipeline"))
    return str(folder)


@pytest.mark.parametrize("api", wire.APIS)
def test_a_pattern_and_a_deny_list_work_both_ways_and_on_streams(api):
    turn = ask(f"Numaram MS-123 456, TC {A}", api, pii={"recognizers": RECOGNIZERS, "allow": ["MS-000 000"]})
    (own,) = placeholders(turn.sent, "CUSTOMER_NO")

    heard = turn.hear(f"Sizinki {own}. Onunki de MS-654 321, projesi Mavi Balina.\nÖrnek: MS-000 000").text

    assert "123 456" not in turn.raw_sent
    assert heard == "Sizinki MS-123 456. Onunki de *****, projesi *****.\nÖrnek: MS-000 000"


def test_a_text_without_sentences_is_released_at_the_cap():
    turn = ask("?", pii={"recognizers": RECOGNIZERS})
    relay = turn.relay()
    assert (
        b"".join(relay.feed(wire.sse(wire.chunk({"content": "söz "}))) for _ in range(400)).count("söz".encode()) >= 250
    )


def test_a_trained_spacy_pipeline_works_both_ways_and_keeps_no_token(pipeline):
    text = "Dün Turuncu Balon şubeye geldi."
    assert ask(text).sent["messages"][1]["content"] == text
    sent = ask(text, system=None, pii={"spacy_model": pipeline}).sent
    turn = ask("Paketi kim getirdi?", system=None, pii={"spacy_model": pipeline})
    strings = turn.pii.policy.detector._own._nlp.vocab.strings

    heard = turn.hear(Said("Paketi Turuncu Balon getirdi. Kodu 9081726354.")).text

    assert sent["messages"][0]["content"] == f"Dün {placeholders(sent, 'PERSON')[0]} şubeye geldi."
    assert heard.startswith("Paketi T*** B*** getirdi.")
    assert "9081726354" not in strings


async def test_a_slow_recognizer_stalls_no_other_request(start, upstream):
    upstream.say = lambda sent: Said("Biraz bekle. Geldim." if "yavaş" in str(sent) else "Hemen.")
    door = await start(pii={"recognizers": [{"load": f"{__name__}:Waiting"}]})
    slow = asyncio.create_task(door.hear("chat", "yavaş", stream=True))
    await eventually(Waiting.entered.is_set)

    assert (await door.hear("chat", "hızlı", stream=True)).text == "Hemen."
    assert not slow.done()
    Waiting.release.set()
    assert (await slow).text == "Biraz bekle. Geldim."


@pytest.mark.parametrize(
    ("pii", "message"),
    [
        ({"recognizers": [{"entity": "X", "pattern": "("}]}, "does not compile"),
        ({"recognizers": [{"entity": "X"}]}, "give `entity` with"),
        ({"recognizers": [{"load": "absent:Thing"}]}, "PYTHONPATH"),
        ({"recognizers": [{"load": "builtins:dict"}]}, "not a Presidio"),
        ({"spacy_model": "absent_pipeline"}, "Install the package"),
    ],
)
def test_a_wrong_recognizer_is_explained(pii, message):
    with pytest.raises(UserError, match=message):
        ask("?", pii=pii)
