import json
import random
import re

import pytest

from benchmarks import live_recall
from proxy.guards.pii.guard import RECALL_CHECKS
from proxy.guards.recall.user_words import UserWords, as_labelled
from recognizers_tr import Finding
from tests.proxy import wire
from tests.proxy.offline import Turn, ask
from tests.proxy.wire import A, Said

MISSED = "dolap kapağı"
"""No recognizer takes it for a name."""
PLACEHOLDER = re.compile(r"\[[A-Z_]+_[a-z2-7]{8}[^\]]*\]")


def call(**arguments):
    return Said(arguments=json.dumps(arguments))


def checks(turn, said):
    turn.plain(said)
    return {labels[1:]: times for labels, times in turn.counted(RECALL_CHECKS).items() if labels[0] == "extracted"}


def conversation(*messages, **settings):
    return Turn("chat", {"model": "m", "messages": list(messages)}, **settings)


def user(text):
    return {"role": "user", "content": text}


def called(result="tamam", **arguments):
    function = {"name": "lookup", "arguments": json.dumps(arguments)}
    return (
        {"role": "assistant", "tool_calls": [{"id": "c", "type": "function", "function": function}]},
        {"role": "tool", "tool_call_id": "c", "content": result},
    )


@pytest.mark.parametrize("mode", ["enforce", "observe"])
@pytest.mark.parametrize("api", wire.APIS)
def test_a_labelled_value_is_a_check_of_the_users_words(api, mode):
    turn = ask(f"TC kimlik numaram {A}, kargoyu {MISSED} alacak", api, mode=mode)
    [identity] = PLACEHOLDER.findall(turn.raw_sent) or [A]

    assert checks(turn, call(tckn=identity, ad_soyad="Dolap Kapağı", telefon="05320000000")) == {
        ("TCKN", "caught"): 1,
        ("PERSON", "missed"): 1,
    }
    assert turn.logged("recall") == {"extracted.TCKN.caught": 1, "extracted.PERSON.missed": 1}


@pytest.mark.parametrize("form", ["{}", "```json\n{}\n```"])
def test_a_structured_answer_labels_too(form):
    answer = form.replace("{}", json.dumps({"kisiler": [{"ad_soyad": MISSED}]}))
    assert checks(ask(f"kargoyu {MISSED} alacak"), Said(answer)) == {("PERSON", "missed"): 1}


@pytest.mark.parametrize(
    ("entity", "typed", "tidy"),
    [
        ("PERSON", "parayı ayse yilmaza yolla", "Ayşe Yılmaz"),
        ("PERSON", "soyadım yılmaz adım ayşe", "Ayşe Yılmaz"),
        ("PERSON", "ben ahmt kılıç", "Sayın Ahmet Kılıç"),
        ("PHONE", "sıfır beş yüz otuz iki dört yüz on beş altmış yedi seksen dokuz", "+905324156789"),
        ("PHONE", "532/415/67/89", "0532 415 67 89"),
        ("EMAIL", "ali nokta kaya et ornek nokta com", "ali.kaya@ornek.com"),
        ("ADDRESS", "çamlıbel mh gül sk 5 bornova", "Çamlıbel Mahallesi, Gül Sokak No:5, Bornova/İzmir"),
        ("BIRTH_DATE", "3 mart 1985 doğumluyum", "1985-03-03"),
        ("BIRTH_DATE", "13/4/90", "1990-04-13"),
        ("BIRTH_DATE", "on temmuz elli dokuz", "1959-07-10"),
    ],
)
def test_a_miss_is_traced_through_the_models_tidying(entity, typed, tidy):
    traced = UserWords([(0, typed, [])]).trace(as_labelled(entity, tidy))
    assert (traced.passage, traced.caught) == (0, False)


@pytest.mark.parametrize(
    ("findings", "caught"),
    [
        ([Finding(0, 11, "PERSON"), Finding(18, 29, "PERSON", aided=True)], True),
        ([Finding(0, 11, "PERSON"), Finding(18, 22, "PERSON")], False),
        ([Finding(0, 29, "ADDRESS")], True),
        ([Finding(0, 4, "PERSON"), Finding(18, 29, "PERSON")], False),
        ([Finding(0, 29, "PERSON", aided=True)], False),
        ([Finding(18, 29, "PERSON")], False),
    ],
)
def test_caught_means_all_of_its_first_place_unaided(findings, caught):
    words = UserWords([(0, "Ayşe Yılmaz, yani Ayşe Yılmaz", findings)])
    assert words.trace(as_labelled("PERSON", "Ayşe Yılmaz")).caught == caught


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("anneme gönder", {"alici_adi": "annem"}),
        ("ev adresime gelsin lütfen", {"adres": "ev adresime gelsin"}),
        ("0850 222 07 24 aradı", {"telefon": "08502220724"}),
        ("Bonus Kart istiyorum", {"name": "Bonus Kart"}),
        (f"{MISSED} şubesi", {"ad_soyad": "Can Uydurma"}),
    ],
)
def test_what_is_public_no_value_or_not_the_users_is_no_check(text, arguments):
    assert checks(ask(text), call(**arguments)) == {}


def test_an_allowed_value_is_no_check():
    assert checks(ask(f"{MISSED} ile", pii={"allow": [MISSED]}), call(ad_soyad=MISSED)) == {}


def test_a_value_that_a_tool_gave_is_no_check():
    listed = called(result=json.dumps({"x": MISSED}))
    assert checks(conversation(user("alıcılarım"), *listed, user(MISSED)), call(ad_soyad=MISSED)) == {}
    assert checks(conversation(user("dolap için"), *listed), call(ad_soyad=MISSED)) == {}


def test_a_value_counts_once_in_a_conversation_in_any_spelling():
    history = user(f"kargoyu {MISSED} alacak"), *called(ad="Dolap", soyad="Kapağı"), user(f"TC {A}")
    assert checks(conversation(*history), call(ad_soyad=MISSED, tc=A, kimlik_no=A)) == {("TCKN", "caught"): 1}


async def test_a_session_counts_a_value_once_and_masks_a_missed_one_from_then_on(door, upstream):
    session, first = {"X-Session-Id": "s"}, user(f"kargoyu {MISSED} alacak")
    upstream.say = lambda sent: call(ad_soyad="Dolap Kapağı")
    for messages in ([first], [first], [first, {"role": "assistant", "content": "Peki"}, user(f"{MISSED} gelmedi")]):
        assert (await door.post("chat", {"model": "m", "messages": messages}, headers=session)).status == 200

    earlier, _, later = upstream.last["messages"]
    assert earlier == first
    assert PLACEHOLDER.sub("*", later["content"]) == "* gelmedi"
    assert await door.metric("pii_recall_checks_total", method="extracted") == 1
    assert await door.metric("pii_recall_requests_total", method="extracted") == 1
    assert "kılçık" not in door.log.lower()


async def test_a_conversation_that_the_upstream_keeps_counts_a_value_once(door, upstream):
    upstream.say = lambda sent: call(tckn=A)
    await door.hear("responses", f"TC {A}", stream=True)
    await door.hear("responses", f"TC {A}", previous_response_id="r1")
    assert await door.metric("pii_recall_checks_total", method="extracted") == 1


@pytest.mark.parametrize("recall", [0.5, 0.8, 0.995])
def test_the_figure_is_the_truth_and_its_interval_covers_it(recall):
    rng = random.Random(1)
    played = live_recall.invented(recall, 120, rng)
    assert live_recall.truth(played) == pytest.approx(recall, abs=0.1)
    assert live_recall.shown(played).value == pytest.approx(live_recall.truth(played), abs=0.03)
    assert live_recall.coverage(played, 30, rng, windows=400) >= 0.93
