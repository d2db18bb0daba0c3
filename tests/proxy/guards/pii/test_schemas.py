import json

import jsonschema
import pytest

from tests.proxy import wire
from tests.proxy.guards.pii.kit import CARD, IBAN, MOBILE, body_of, called, tool_with, user
from tests.proxy.offline import Turn, placeholders
from tests.proxy.wire import A, B, Said


def holding(field):
    return {"type": "object", "properties": {"x": field}, "required": ["x"], "additionalProperties": False}


def sent_schema(turn):
    tool = turn.sent["tools"][0]
    return tool.get("function", tool).get("parameters") or tool["input_schema"]


@pytest.mark.parametrize("api", wire.APIS)
@pytest.mark.parametrize(
    ("typed", "field", "got"),
    [
        ("TC 100 000 001 46", {"type": "string", "pattern": r"^\d{11}$"}, A),
        (f"TC {A}", {"type": "integer"}, int(A)),
        (f"TC {A}", {"type": "integer", "enum": [int(B), int(A)]}, int(A)),
        (IBAN, {"type": "string", "maxLength": 26}, IBAN.replace(" ", "")),
        (IBAN, {"enum": [IBAN.replace(" ", "")]}, IBAN.replace(" ", "")),
        (MOBILE, {"anyOf": [{"type": "null"}, {"type": "string", "pattern": r"^\+90\d{10}$"}]}, "+905324172863"),
        (CARD, {"type": "array", "items": {"type": "string", "pattern": r"^\d{16}$"}}, [CARD.replace(" ", "")]),
        ("ali@ornek.com", {"type": "string", "format": "email"}, "ali@ornek.com"),
    ],
)
def test_the_model_may_write_a_placeholder_and_the_tool_gets_a_spelling_that_fits(api, typed, field, got):
    tools = [tool_with(holding(field), api)]
    turn, empty = (Turn(api, body_of([user(text)], api, tools=tools)) for text in (typed, "Selam"))
    placeholder = placeholders((turn.sent.get("messages") or turn.sent["input"])[-1])[0]
    written = {"x": [placeholder] if isinstance(got, list) else placeholder}

    jsonschema.validate(written, sent_schema(turn), format_checker=jsonschema.FormatChecker())
    assert sent_schema(turn) == sent_schema(empty)
    assert json.loads(turn.hear(Said(arguments=json.dumps(written))).arguments) == {"x": got}


def test_a_schema_that_no_value_could_fill_goes_up_as_it_is():
    fields = {"durum": {"enum": ["açık", "kapalı"]}, "amount": {"type": "integer"}, "not": {"type": "string"}}
    schema = {"type": "object", "properties": fields}
    assert sent_schema(Turn("chat", body_of([user(f"TC {A}")], tools=[tool_with(schema)]))) == schema


@pytest.mark.parametrize("cut", [None, wire.pieces(1)])
def test_a_value_that_cannot_fit_fails_the_request(cut):
    turn = Turn("chat", body_of([user(f"TC {A}")], tools=[tool_with(holding({"type": "string", "pattern": "^TR"}))]))
    assert turn.outcome(Said(arguments=json.dumps({"x": placeholders(turn.sent)[0]})), cut) == "schema_mismatch"


def test_an_answer_follows_its_schema_too():
    schema = {"$defs": {"Tc": {"type": "string", "pattern": r"^\d{11}$"}}} | holding({"$ref": "#/$defs/Tc"})
    shape = {"type": "json_schema", "json_schema": {"name": "a", "schema": schema}}
    body = body_of([user("TC 100 000 001 46"), *called({"tc": B})], response_format=shape)
    turn, unread = Turn("chat", body), Turn("chat", body, reader="application")
    own, other = (Said(json.dumps({"x": each})) for each in placeholders(turn.sent["messages"]))

    assert json.loads(turn.hear(own).text) == {"x": A}
    assert turn.outcome(other) == turn.outcome(other, wire.pieces(1)) == "schema_mismatch"
    assert json.loads(unread.hear(other).text) == {"x": B}
