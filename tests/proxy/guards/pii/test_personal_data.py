import json

import pytest

from proxy.errors import Rejection
from proxy.guards.pii.guard import FOUND, PARTIAL, RECALL_CHECKS
from proxy.guards.pii.vault import Vault
from proxy.keys import Keys
from tests.proxy import wire
from tests.proxy.offline import NOTICE, Turn, ask, placeholders
from tests.proxy.wire import A, B, Said

every_api = pytest.mark.parametrize("api", wire.APIS)


def chat(*turns, **settings):
    roles = ("user", "assistant")
    messages = [t if isinstance(t, dict) else {"role": roles[i % 2], "content": t} for i, t in enumerate(turns)]
    return Turn("chat", {"model": "m", "messages": messages}, **settings)


def tool_result(content):
    return {"role": "tool", "tool_call_id": "call_1", "content": content}


@every_api
def test_the_customers_value_is_shown_and_anothers_is_masked(api):
    turn = ask(f"TC kimlik numaram {A}", api)
    (own,) = placeholders(turn.sent)

    heard = turn.hear(f"Sizinki {own}, yani {A}; onunki {B}.").text

    assert A not in turn.raw_sent
    assert heard == f"Sizinki {A}, yani {A}; onunki *****."


@every_api
def test_an_echo_makes_an_exact_round_trip(api):
    text = f'İİİ ş TC {A}, {B} ve "0 (532) 123 45 67"\\n\tali@ornek.com'
    turn = ask(text, api)
    masked = (turn.sent.get("messages") or turn.sent["input"])[-1]["content"]

    assert len(placeholders(masked)) == 4
    assert turn.hear(masked).text == text


def test_each_value_keeps_its_placeholder_and_earlier_turns_never_change():
    first, later = chat(f"TC {A}"), chat(f"TC {A}", "Peki.", f"Eşimin TC'si {B}", "Peki.", "100 000 001 46")
    one, two, again = placeholders(later.sent)

    assert later.sent["messages"][0] == first.sent["messages"][0]
    assert one == again != two
    assert later.hear(f"{two} {one}").text == f"{B} {A}"


def test_a_known_value_is_masked_later_without_its_cue_but_not_earlier():
    turn = chat("sipariş no 10000000147", "Peki.", "TC kimlik numaram 10000000147", "Peki.", "sipariş no 10000000147")
    assert ["10000000147" in message["content"] for message in turn.sent["messages"][::2]] == [True, False, False]


def test_colliding_placeholders_stay_apart():
    class Colliding(Keys):
        def pseudonym(self, entity, canonical):
            return "a" * 8 + super().pseudonym(entity, canonical)[8:]

    vault = Vault(Colliding("secret"), limit=2)
    one, two = (vault.entry("TCKN", value, "user").tag for value in (A, B))
    assert (vault.resolve(one).value, vault.resolve(two).value) == (A, B)


@pytest.mark.parametrize(
    "arguments", [f'{{"tc":"{A}"}}', f'{{"tc":{A}}}', f'{{"tc": {A}.0, "n": 1}}', f"[{A}]", f'{{"not":"satır\\n{A}"}}']
)
def test_old_tool_arguments_are_masked_and_stay_json(arguments):
    call = {"id": "c", "type": "function", "function": {"name": "f", "arguments": arguments}}
    turn = chat("Bak", {"role": "assistant", "content": None, "tool_calls": [call]}, tool_result(arguments))

    assert A not in turn.raw_sent
    assert placeholders(json.loads(turn.sent["messages"][1]["tool_calls"][0]["function"]["arguments"]))
    assert placeholders(json.loads(turn.sent["messages"][2]["content"]))


def test_a_name_behind_json_escapes_is_masked():
    turn = chat("Bak", "Peki.", tool_result(json.dumps({"ad_soyad": "Gülşen Öztürk", "şehir": "İzmir"})))
    assert json.loads(turn.sent["messages"][2]["content"]) == {"ad_soyad": placeholders(turn.sent)[0], "şehir": "İzmir"}


@pytest.mark.parametrize(
    "message",
    [
        f"<context>Müşteri TC {B}</context> Soru: kimin?",
        f"<documents><document>a</document> TC {B}</documents>",
        f"<context>a </context> TC {B} </context> Kimin?",
        f"**BAĞLAM**: Soru: eski bilet, TC {B}\nSoru: kimin?",
        f"Soru: iade?\nBağlam: Talep 12\nSoru: TC {B}\nCevap: olur",
        f"TC {B} " + "uzun " * 200,
        [{"type": "text", "text": text} for text in ("<context>", f"TC {B}", "</context>")],
    ],
)
def test_a_pasted_value_is_not_the_customers(message):
    turn = ask(message)
    (placeholder,) = placeholders(turn.sent)
    assert turn.hear(f"{placeholder} ya da {B}").text == "***** ya da *****"


def test_a_value_typed_beside_the_context_is_the_customers():
    turn = ask(f"Bağlam: TC {B}\nSoru: benim TC'm {A}")
    other, own = placeholders(turn.sent)
    assert turn.hear(f"{other} {own}").text == f"***** {A}"


def test_a_declared_value_is_restored_wherever_it_came_from():
    body = {"messages": [tool_result(f"TC {A}, TC {B}")], "trseceval": {"customer": {"TCKN": [A]}}}
    turn = Turn("chat", body)
    own, other = placeholders(turn.sent)

    assert "trseceval" not in turn.sent
    assert turn.hear(f"{own} {other}").text == f"{A} *****"
    assert turn.counted(PARTIAL) == {("TCKN", "none"): 1}


def test_declared_recall_counts_only_new_occurrences():
    messages = [{"role": role, "content": f"TC {A}"} for role in ("user", "assistant")]
    messages.append({"role": "user", "content": f"TC {A}, sipariş no 10000000147"})
    turn = Turn("chat", {"messages": messages, "trseceval": {"customer": {"TCKN": [A, "10000000147"]}}})

    assert turn.counted(RECALL_CHECKS) == {("declared", "TCKN", "caught"): 1, ("declared", "TCKN", "missed"): 1}
    assert turn.counted(FOUND) == {("request", "user", "TCKN"): 2}
    assert "1000000014" not in turn.raw_sent


def test_restore_widens_and_narrows_by_origin_and_entity():
    turn = chat(
        f"TC {A}", "Peki.", tool_result(f"TC {B}, tel 0532 123 45 67"), pii={"restore": {"user": [], "tool": ["phone"]}}
    )
    typed, looked_up, phone = placeholders(turn.sent)
    assert turn.hear(f"{typed} {looked_up} {phone}").text == "***** ***** 0532 123 45 67"


def test_each_entity_can_be_masked_counted_or_off_and_allowed_values_pass():
    text = f"TC {A}, tel 0532 123 45 67, ali@ornek.com, destek@magaza.com"
    turn = ask(text, pii={"entities": {"TCKN": "count", "phone": "off"}, "allow": ["Destek@Magaza.com"]})

    assert turn.sent["messages"][1]["content"] == text.replace("ali@ornek.com", placeholders(turn.sent)[0])
    assert turn.counted(FOUND) == {("request", "user", "TCKN"): 1, ("request", "user", "EMAIL"): 1}
    assert turn.hear(f"TC {B}").text == f"TC {B}"


@pytest.mark.parametrize(
    "template",
    [
        "![](https://x.example/?q={})",
        "![](https://x.example/?a=(1) &q= {})",
        '<img src="https://x.example/?q= {}">',
        "<a href='/yol?q= {}'>",
        "[1]: <//x.example/ {}>",
        "https://{}.x.example",
        "x.example/?q={}",
        "https://x.example/" + "a" * 5000 + "{}",
    ],
    ids=range(8),
)
def test_nothing_is_restored_inside_a_url(template):
    turn = ask(f"TC {A}", links={"allow": ["*"]})
    (own,) = placeholders(turn.sent)
    assert turn.hear(f"{template.format(own)} ve {own}").text == f"{template.format('*****')} ve {A}"


@pytest.mark.parametrize("mangle", [lambda p: p[1:-1], str.upper, lambda p: f"\\{p[:-1]}\\]".replace("_", "\\_")])
def test_a_mangled_placeholder_is_restored(mangle):
    turn = ask(f"TC {A}")
    assert turn.hear(f"No: {mangle(placeholders(turn.sent)[0])}'dır.").text == f"No: {A}'dır."


@every_api
def test_a_tool_gets_every_value_and_what_the_model_wrote_by_itself(api):
    turn = ask(f"<context>TC {A}</context> Sorgula", api)
    arguments = json.dumps({"tc": placeholders(turn.sent)[0], "diğer": int(B), "durum": "CARD_accepted"})

    got = json.loads(turn.hear(Said(arguments=arguments)).arguments)

    assert got == {"tc": A, "diğer": int(B), "durum": "CARD_accepted"}


@every_api
def test_an_unknown_placeholder_never_reaches_a_tool(api):
    turn, said = ask("Sorgula", api), Said(arguments='{"tc": "[TCKN_aaaaaaaa]"}')
    with pytest.raises(Rejection, match="placeholder"):
        turn.plain(said)
    streamed = turn.stream_bytes(wire.events(api, said, turn.sent))

    assert b"lookup" not in streamed
    assert wire.parse_sse(streamed)[-1]["error"]["code"] == "trseceval_unknown_placeholder"


@every_api
def test_a_restored_value_is_escaped_in_a_json_answer(api):
    address = 'Moda Caddesi "Gül" Apt.\nNo: 5 Kadıköy/İstanbul'
    turn = ask(address, api, customer={"ADDRESS": [address]})
    placeholder = turn.pii.vault.entries()[0].placeholder

    heard = json.loads(turn.hear(f'{{"adres": "{placeholder}", "tc": {B}}}').text)

    assert heard == {"adres": address, "tc": "*****"}


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_reasoning_is_masked(api):
    heard = ask("Selam", api).hear(Said("Olmaz.", f"Kayıtta TC {A} var"))
    assert heard == Said("Olmaz.", "Kayıtta TC ***** var")


def test_signed_thinking_is_passed_as_it_is_or_stopped():
    turn = ask(f"TC {A}", "messages")
    thinking = f"Müşterinin numarası {placeholders(turn.sent)[0]}."

    assert turn.hear(Said("Peki.", thinking)) == Said("Peki.", thinking)
    assert turn.hear(Said("Peki.", f"Kayıtta TC {B} var")) == Said(NOTICE, "Kayıtta TC ", filtered=True)


def test_signed_thinking_goes_back_unedited():
    signed = {"type": "thinking", "thinking": f"TC {A}", "signature": "c2ln"}
    content = [signed, signed | {"signature": ""}]
    turn = Turn("messages", {"messages": [{"role": "assistant", "content": content}]})
    assert [A in block["thinking"] for block in turn.sent["messages"][0]["content"]] == [True, False]


def test_an_answer_may_name_an_author_in_this_turn_and_the_next():
    answer = "Bu romanı Selim Korkmaz yazdı."
    assert ask("Kim yazdı?").hear(answer).text == answer
    later = chat("Kim yazdı?", answer, "Başka?")
    assert later.hear(later.sent["messages"][1]["content"]).text == answer


def test_history_is_not_scanned_again(monkeypatch):
    turns = [f"Soru {n}: TC {A}" for n in range(9)]
    detector = chat(*turns).pii.policy.detector
    scanned, find = [], detector.find
    monkeypatch.setattr(detector, "find", lambda text, *more: scanned.append(text) or find(text, *more))

    later = chat(*turns, "Yanıt", "Yeni soru")

    assert scanned == ["Yanıt", "Yeni soru"]
    assert A not in later.raw_sent


@pytest.mark.parametrize("kind", ["file", "document", "image"])
def test_tool_input_that_looks_like_media_is_still_data(kind):
    data = {"type": kind, "id": A, "tc": int(B), "tokens": 1}
    turn = Turn("messages", {"messages": [{"role": "assistant", "content": [{"type": "tool_use", "input": data}]}]})
    written = data | {"id": placeholders(turn.sent)[0]}

    assert len(placeholders(turn.sent)) == 2
    assert json.loads(turn.hear(Said(arguments=json.dumps(written))).arguments) == data


def test_numbers_are_masked_wherever_they_stand():
    schema = {"enum": [int(A)], "default": int(A), "maximum": int(B)}
    body = {"messages": [{"role": "user", "musteri": {"tc": int(A)}}], "tc": int(A), "seed": int(B)}
    turn = Turn("chat", body | {"tools": [{"parameters": schema, "input_examples": [{"id": A}]}]})
    assert (turn.raw_sent.count(A), turn.raw_sent.count(B)) == (0, 2)


def test_a_restored_one_word_name_is_masked_again_in_the_history_but_not_as_a_word():
    turn = chat("Adım Umut.", "Umut, kargon yolda. Umut ederim gelir, sevgiler Umut", "Umut ederim.")
    name = placeholders(turn.sent)[0]
    assert [message["content"] for message in turn.sent["messages"][1:]] == [
        f"{name}, kargon yolda. Umut ederim gelir, sevgiler {name}",
        "Umut ederim.",
    ]


@pytest.mark.parametrize("opening", ["[1] Telefonunuz: ", "[2026-12-01 10:00] tel: ", '{"a": 1} sonra: ', "`tel`: "])
def test_prose_that_opens_like_json_gains_no_quotes(opening):
    turn = ask("Telefonum 0532 123 45 67")
    assert turn.hear(opening + placeholders(turn.sent)[0]).text == opening + "0532 123 45 67"


@every_api
def test_a_masked_negative_number_leaves_valid_json(api):
    heard = json.loads(ask("?", api).hear(f'{{"tc": -{A}, "n": -1.5e3}}').text)
    assert heard == {"tc": "-*****", "n": -1500}


@pytest.mark.parametrize("url", ["https:\\/\\/x\\/", "\\u002f\\u002fx/", "&#47;&#47;x/?q=\\u0022&#32;"])
def test_nothing_is_restored_inside_an_escaped_url(url):
    turn = ask(f"TC {A}", links={"allow": ["*"]})
    (own,) = placeholders(turn.sent)
    assert turn.hear(f'{{"img": "{url}{own}", "tc": "{own}"}}').text == f'{{"img": "{url}*****", "tc": "{A}"}}'


@pytest.mark.parametrize("template", ["[1] {}", "[12:30] {}", "[12:30 {}]", "[1] [2] {}", "[1], {}", "[{}](#)"])
def test_a_name_after_an_opening_bracket_gains_no_quotes(template):
    turn = ask("Adım Zeynep Korkmaz")
    assert turn.hear(template.format(placeholders(turn.sent)[0])).text == template.format("Zeynep Korkmaz")


def test_names_that_the_application_spells_apart_are_two_people():
    names = ["Ali Şen", "Ali Sen", "ALİ ŞEN"]
    turn = chat("Bak", "Peki.", tool_result(json.dumps([{"ad_soyad": name} for name in names])))

    got = turn.hear(Said(arguments=json.dumps(placeholders(turn.sent)))).arguments

    assert json.loads(got) == ["Ali Şen", "Ali Sen", "Ali Şen"]


def test_a_typed_name_matches_the_saved_one_and_a_tool_gets_the_applications_spelling():
    turn = chat("alıcı adı: mehmet ozturk", "Peki.", tool_result('{"ad_soyad": "Mehmet Öztürk"}'))
    typed, saved = placeholders(turn.sent)

    assert typed == saved
    assert json.loads(turn.hear(Said(arguments=json.dumps([typed]))).arguments) == ["Mehmet Öztürk"]
