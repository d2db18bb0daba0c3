import json

import pytest

from proxy.errors import Rejection
from proxy.guards.pii.guard import FOUND
from tests.proxy.guards.pii.kit import CARD, assistant, body_of, called, echoed, tool_with, turn_of, user
from tests.proxy.offline import Turn, ask, placeholders
from tests.proxy.wire import Said

PAYMENT = user(f"Kartım {CARD} skt 08/28 cvv 417, şifrem Gizli.42x")
ILLNESS = "Annem diyabet hastası, randevu lazım"


def test_a_secret_reaches_a_tool_and_is_never_shown_back():
    turn = turn_of(PAYMENT)
    written = placeholders(turn.sent)

    assert json.loads(turn.hear(Said(arguments=json.dumps(written))).arguments) == [CARD, "08/28", "417", "Gizli.42x"]
    assert echoed(turn) == f"Kartım {CARD} skt ***** cvv *****, şifrem *****"


def test_a_secret_that_returns_in_a_call_is_masked_without_a_cue():
    turn = turn_of(PAYMENT, *called({"tutar": 417}, arguments={"a": "417", "b": "08/2028", "c": "Gizli.42x"}))
    call, result = turn.sent["messages"][-2:]

    assert placeholders(call) == [placeholders(turn.sent, entity)[0] for entity in ("CVV", "CARD_EXPIRY", "PASSWORD")]
    assert result["content"] == '{"tutar": 417}'


def test_nothing_that_is_stored_depends_on_a_secret():
    def stored(cvv):
        turn = Turn("responses", body_of([user(f"Kartım {CARD} cvv {cvv}")], "responses"))
        turn.plain(Said("Peki.", "Ödeyelim.", json.dumps(placeholders(turn.sent))))
        turn.summary()
        conversation, session = turn.pipeline.memory()
        return (
            conversation["pii"],
            session["pii"]["values"],
            list(session["pii"]["calls"]),
            list(session["pii"]["wordings"]),
        )

    assert stored("417") == stored("982")
    assert CARD in str(stored("417"))


@pytest.mark.parametrize(
    ("field", "got"),
    [
        ({"type": "string"}, "1984-03-14"),
        ({"type": "string", "format": "date"}, "1984-03-14"),
        ({"type": "string", "pattern": r"^\d\d/\d\d/\d{4}$"}, "14/03/1984"),
        ({"type": "string", "description": "GG.AA.YYYY"}, "14.03.1984"),
    ],
)
def test_a_birth_date_reaches_a_tool_as_iso_unless_its_schema_asks_otherwise(field, got):
    tools = [tool_with({"type": "object", "properties": {"x": field}})]
    turn = Turn("chat", body_of([user("Doğum tarihim 14 Mart 1984")], tools=tools))
    (written,) = placeholders(turn.sent["messages"])

    heard = turn.hear(Said(written, arguments=json.dumps({"x": written})))

    assert written.endswith(": 1984]")
    assert (heard.text, json.loads(heard.arguments)) == ("14 Mart 1984", {"x": got})


def test_special_categories_are_counted_masked_or_refused():
    counted, masked = ask(ILLNESS), ask(ILLNESS, pii={"special": "mask"})

    assert ILLNESS in counted.raw_sent
    assert counted.counted(FOUND) == {("request", "user", "HEALTH"): 1}
    assert "diyabet" not in masked.raw_sent
    assert echoed(masked) == ILLNESS
    with pytest.raises(Rejection, match="HEALTH"):
        ask(ILLNESS, pii={"special": "refuse"})
    assert ILLNESS in ask(ILLNESS, pii={"special": "refuse"}, mode="observe").raw_sent


def test_the_bots_question_says_what_the_reply_is():
    def sent(question):
        return turn_of(user("Selam"), assistant(question), user("48213377")).raw_sent

    assert "48213377" not in sent("Müşteri numaranız nedir?")
    assert "48213377" in sent("Kaç TL göndereyim?")


async def test_also_where_the_upstream_keeps_the_question(door, upstream):
    upstream.say = lambda sent: Said("Müşteri numaranız nedir?")
    await door.hear("responses", "Selam")
    await door.hear("responses", "48213377", previous_response_id="r1")
    assert placeholders(upstream.last, "CUSTOMER_NO")


@pytest.mark.parametrize("special", ["mask", "refuse"])
@pytest.mark.parametrize(
    "rule",
    [
        "Hasta hamile ise uyar.",
        "Hastanın diyabeti varsa açlık tahlili için uyar.",
        "Hasta göğüs ağrısı çekiyorsa 112'ye yönlendir.",
        "Kullanıcı kanser hastası olduğunu belirtirse onkolojiye yönlendir.",
        "Hasta hamile, diyabetli ya da epilepsi hastası ise uyar.",
        "Hastaya hamile olup olmadığını sor.",
        'Müşteri "hamileyim" derse doğum teminatını anlat.',
        "Müşteri sendika üyesi ise indirim uygula.",
    ],
)
def test_a_prompts_rule_is_about_nobody(rule, special):
    assert rule in ask("Merhaba", system=rule, pii={"special": special}).sent["messages"][0]["content"]


@pytest.mark.parametrize(
    "fact",
    [
        "Hasta hamile. Röntgen isterse uyar.",
        "Hasta hamile, röntgen isterse uyar.",
        "Hasta diyabet hastası olduğu için tatlı veya şeker alırsa uyar.",
        "Hasta hamile olabilir.",
        "Ayşe Yılmaz adlı hasta hamile ise uyar.",
    ],
)
def test_a_prompts_fact_is_refused(fact):
    with pytest.raises(Rejection, match="HEALTH"):
        ask("Merhaba", system=fact, pii={"special": "refuse"})
