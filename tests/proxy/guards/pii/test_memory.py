import json

import anthropic
import orjson
import pytest

from proxy.guards.pii.entry import Entry
from proxy.guards.pii.guard import PiiGuard
from proxy.guards.pii.memory import SessionMemory, ValueSpan
from recognizers_tr.sketch import may_speak, probe, spoken_digits
from tests.proxy import wire
from tests.proxy.dialects.scripted import answer_with, both_ways, thinking
from tests.proxy.guards.pii.kit import IBAN, OTHER_IBAN, assistant, body_of, called, turn_of, user
from tests.proxy.offline import placeholders
from tests.proxy.wire import A, B, Said

SESSION = {"X-Session-Id": "s1"}
PAYEE = user(f"Ali Korkmaz'a 750 TL gönder, iban {IBAN}")


@pytest.fixture
def talk(door, upstream):
    async def talk(items, say, api="chat", headers=SESSION, **more):
        """`say` is given the request's placeholders. Gives the answer, or the code of the error."""
        upstream.say = lambda sent: said if isinstance(said := say(placeholders(sent)), Said) else Said(said)
        response = await door.post(api, body_of(items, api, **more), headers=headers)
        body = await response.json()
        return wire.heard(api, body) if response.status == 200 else body["error"]["code"]

    return talk


def transfer(written):
    return Said(arguments=json.dumps(written))


@pytest.mark.parametrize("echoed", [True, False])
async def test_a_payee_outlives_a_summary(talk, upstream, echoed):
    first = await talk([PAYEE], lambda p: f"{p[0]} ({p[1]}) için onaylıyor musunuz?" if echoed else "Onay?")
    transcript = f"<messages>\nHuman: {PAYEE['content']}\nAI: {first.text}\n</messages>"
    summary = await talk([user(transcript)], lambda p: f"Müşteri {p[0]} adlı alıcıya {p[1]} hesabına gönderecek.")
    resumed = [user(f"Here is a summary of the conversation to date:\n\n{summary.text}"), user("gönder")]

    assert json.loads((await talk(resumed, transfer)).arguments) == ["Ali Korkmaz", IBAN]
    assert (await talk(resumed, lambda p: p[0])).text == ("Ali Korkmaz" if echoed else "A*** K***")
    assert not any(b"Korkmaz" in body or b"6723" in body for body in upstream.bodies)


@pytest.mark.parametrize("api", ["messages", "responses"])
async def test_a_payee_outlives_compaction(talk, upstream, api):
    await talk([PAYEE], lambda p: "Onay?", api)
    name, iban = placeholders(upstream.last)
    compacted = {
        "messages": assistant([{"type": "compaction", "content": f"{name} {iban}"}]),
        "responses": {"type": "compaction", "encrypted_content": "gAAAA"},
    }[api]
    said = Said(f"{name}'e gönderdim.", arguments=json.dumps([iban]))

    assert await talk([compacted, user("gönder")], lambda p: said, api) == Said(
        "Ali Korkmaz'a gönderdim.", "", f'["{IBAN}"]'
    )
    assert await talk([compacted, user("gönder")], lambda p: said, api, {}) == "trseceval_unknown_placeholder"


async def test_declared_customers_who_share_a_session_id_share_nothing(talk, upstream):
    await talk([PAYEE], lambda p: "Onay?", trseceval={"customer": {"TCKN": [A]}})
    name, iban = placeholders(upstream.last)
    second = {"trseceval": {"customer": {"TCKN": [B]}}}

    assert (await talk([user("Kim?")], lambda p: f"{name} {iban}", **second)).text == "***** *****"
    assert await talk([user("gönder")], lambda p: transfer([iban]), **second) == "trseceval_unknown_placeholder"


async def test_undeclared_ones_do_not_inherit_an_owner(talk, upstream):
    await talk([PAYEE], lambda p: f"{p[0]} ({p[1]}) için onaylıyor musunuz?")
    name, iban = placeholders(upstream.last)

    typed = await talk([user(f"{name} kim? TR** **** 2315 kimin?")], lambda p: " ".join(p))
    looked_up = await talk([user("Kim?"), *called({"ad_soyad": "Ali Korkmaz", "iban": IBAN})], lambda p: " ".join(p))
    later = await talk([user("Ya şimdi?")], lambda p: f"{name} {iban}")

    assert (typed.text, looked_up.text, later.text) == ("A*** K***", *["A*** K*** TR** **** 2315"] * 2)


@pytest.mark.parametrize("kept_upstream", [False, True])
async def test_a_value_that_was_pasted_is_not_the_customers_later(talk, upstream, kept_upstream):
    first = await talk(
        [user(f"<context>TC {B}, {IBAN}</context> Kim?")], lambda p: f"Kayıt: {p[0]}, {p[1]}", "responses"
    )
    written = " ".join(placeholders(upstream.last))
    items, more = ([], {"previous_response_id": "r1"}) if kept_upstream else ([assistant(first.text)], {})

    assert (
        await talk([*items, user("Tam yaz")], lambda p: written, "responses", **more)
    ).text == "***** TR** **** 2315"


async def test_the_stored_wording_tells_two_payees_apart_and_no_earlier_turn_changes(talk, upstream):
    items = [user("Kimler var?"), *called([{"ad_soyad": "Mehmet Kaya"}, {"ad_soyad": "Murat Kurt"}])]
    sent = []
    for index in (1, 0, 1):
        heard = await talk(items, lambda p, index=index: f"{p[index]} olsun mu?")
        sent.append(upstream.last["messages"])
        items += [assistant(heard.text.partition(" olsun")[0] + " olsun mu?"), user("hayır")]
    await talk(items, lambda p: "Peki.")
    mehmet, murat, *answers = placeholders(upstream.last)

    assert answers == [murat, mehmet, murat]
    assert all(upstream.last["messages"][: len(earlier)] == earlier for earlier in sent)


async def test_a_value_is_masked_after_its_turn_was_trimmed_but_not_in_an_earlier_one(talk, upstream):
    uncued, cued = user("sipariş no 10000000147"), user("TC kimlik numaram 10000000147")
    await talk([uncued], lambda p: "Peki.")
    await talk([uncued, assistant("Peki."), cued], lambda p: "Tamam.")
    await talk([uncued, assistant("Peki."), assistant("Tamam."), user("Ya 10000000147 siparişi?")], lambda p: "")

    assert ["10000000147" in each["content"] for each in upstream.last["messages"][1::3]] == [True, False]


async def test_a_missed_value_can_be_made_known_for_later_turns(talk, upstream, monkeypatch):
    with monkeypatch.context() as patch:
        on_end = PiiGuard.on_end
        patch.setattr(
            PiiGuard, "on_end", lambda self, texts: (on_end(self, texts), self.make_known("PERSON", "Zorlax Qumbeth"))
        )
        await talk([user("zorlax qumbeth")], lambda p: "Peki.")
    heard = await talk([user("zorlax qumbeth"), *called({"x": "Zorlax Qumbeth"})], lambda p: p[0])

    assert upstream.bodies[-1].lower().count(b"zorlax") == 1
    assert heard.text == "Zorlax Qumbeth"


@both_ways
@pytest.mark.parametrize("headers", [SESSION, {}])
async def test_a_turn_with_thinking_returns_as_the_model_wrote_it(door, upstream, headers, streamed):
    items, written = [PAYEE, *called({"iban": OTHER_IBAN}, api="messages")], []

    def answer(sent):
        name, own, other = placeholders(sent)[:3]
        texts = (
            f"{name}'ye, {own.partition(':')[0]}]'dan ",
            f"{other.lower()}'e mi? Romanı Selim Korkmaz yazdı, {name} Bey. [PERSON_1]",
        )
        call = {"type": "tool_use", "id": f"t{len(written)}", "name": "send", "input": {"to": own, "not": f"{name}'ye"}}
        written.append([thinking(f"{own} gönderilecek."), *({"type": "text", "text": each} for each in texts), call])
        message = wire.whole("messages", Said(), sent) | {"content": written[-1]}
        return list(wire.message_events(message, wire.pieces(3), json.dumps(call["input"]))) if streamed else message

    answer_with(upstream, answer)
    async with anthropic.AsyncAnthropic(
        base_url=door.url.removesuffix("/v1"), api_key="k", default_headers=headers
    ) as claude:
        for _ in range(3):
            if streamed:
                async with claude.messages.stream(**body_of(items, "messages")) as events:
                    message = await events.get_final_message()
            else:
                message = await claude.messages.create(**body_of(items, "messages"))
            content = [block.to_dict() for block in message.content]
            items += (
                assistant(content),
                user([{"type": "tool_result", "tool_use_id": content[-1]["id"], "content": "ok"}]),
            )

    assert content[1]["text"] == f"Ali Korkmaz'a, {IBAN}'ten "
    assert "yazdı, Ali Bey." in content[2]["text"]
    assert content[3]["input"] == {"to": IBAN, "not": "Ali Korkmaz'a"}
    assert [each["content"] for each in upstream.last["messages"][3::2]] == written[:2]


def test_it_stays_bounded_and_holds_no_secret():
    stored = {}
    for turn in range(400):
        memory = SessionMemory(stored)
        for passage in range(3):
            memory.reach(b"%03d%03d" % (turn, passage), is_models=False)
        memory.delivered(f"Yanıt {turn}: ***** *****", [ValueSpan(10, 15, "", "a", False, 0, 0)] * 2)
        memory.signed(str(turn), "söz " * 250, [])
        entries = [Entry("EMAIL", f"{turn}@ornek.com", f"t{turn}", "tool"), Entry("CVV", "417x", "cvv", "user")]
        stored = memory.stored(entries)

    assert [len(stored[part]) for part in ("values", "seen", "answers")] == [300, 600, 300]
    assert len(orjson.dumps(stored)) < 400_000
    assert "417x" not in str(stored)


def test_a_new_value_in_the_prompt_rescans_only_the_turns_that_may_hold_it(monkeypatch):
    history = [each for n in range(20) for each in (user(f"Soru {n}: TC {A}"), assistant(f"Yanıt {n}"))]
    history += (
        user("sipariş 10000000147"),
        assistant("Peki."),
        user("sipariş yüz sıfır sıfır sıfır sıfır sıfır bir dört yedi"),
    )
    detector = turn_of(*history, system="Müşteri: Murat Özdemir").pii.policy.detector
    scanned, find = [], detector.find
    monkeypatch.setattr(detector, "find", lambda text, *more: scanned.append(text) or find(text, *more))

    turn = turn_of(*history, system="Müşteri: Hasan Güler, TC kimlik no 10000000147")

    assert scanned[1:] == [history[-3]["content"], history[-1]["content"]]
    assert "10000000147" not in turn.raw_sent


@pytest.mark.parametrize("value", ["CVV: 573", f"TC kimlik no {B}"])
def test_a_new_value_in_the_prompt_that_no_turn_can_hold_rescans_none(monkeypatch, value):
    history = user("yüz yirmi beş lira mı?"), assistant("Evet."), user("Peki.")
    detector = turn_of(*history, system="Müşteri: Murat Özdemir").pii.policy.detector
    scanned, find = [], detector.find
    monkeypatch.setattr(detector, "find", lambda text, *more: scanned.append(text) or find(text, *more))

    turn_of(*history, system=value)

    assert scanned == [value]


@pytest.mark.parametrize(
    "said",
    [
        "beş yüz otuz iki yüz on yedi yetmiş yedi sıfır sıfır",
        "beşyüzotuziki yüzonyedi yetmişyedi çift sıfır",
        "532 çift bir üç tane yedi 00",
    ],
)
def test_a_number_of_the_prompt_is_looked_for_where_it_may_be_said(said):
    assert may_speak(spoken_digits(f"Bir de {said} var."), probe("PHONE", "0532 117 77 00"))


def test_another_customer_does_not_rescan_the_prompt(monkeypatch):
    detector = turn_of(user("Selam"), own={"customer": {"PERSON": ["Murat Özdemir"]}}).pii.policy.detector
    scanned, find = [], detector.find
    monkeypatch.setattr(detector, "find", lambda text, *more: scanned.append(text) or find(text, *more))

    turn_of(user("Selam"), own={"customer": {"PERSON": ["Hasan Güler"], "TCKN": [B]}})

    assert wire.SYSTEM not in scanned
