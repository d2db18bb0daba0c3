import base64
import json

import pytest

from proxy.settings import load
from proxy.telemetry.policy import policy_hash
from tests.proxy import wire

TRACE, SPAN = "4bf92f3577b34da6a3ce929d0e0e4736", "00f067aa0ba902b7"


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


def jwt(**claims):
    return "eyJh." + base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=") + ".c2ln"


async def test_a_key_has_one_id_in_every_app_and_header_and_another_under_another_secret(start):
    door, elsewhere = await start(apps=["web"], secret="one secret of some length"), await start(secret="another")
    for headers in (bearer("sk-one"), {"x-api-key": "sk-one", "X-Trseceval-App": "web"}, bearer("sk-two"), {}):
        await door.hear("chat", "Selam", headers)
    await elsewhere.hear("chat", "Selam", bearer("sk-one"))

    one, again, two, none = (line.get("key_id") for line in door.lines)
    assert one == again
    assert len({one, two, elsewhere.lines[0]["key_id"]}) == 3
    assert none is None
    assert "sk-" not in door.log


async def test_a_refreshed_token_keeps_its_id(door):
    for expiry in (1, 2):
        await door.hear("chat", "Selam", bearer(jwt(iss="i", sub="s", exp=expiry)))
    assert len({line["key_id"] for line in door.lines}) == 1


async def test_the_upstream_has_a_time_only_if_something_was_sent_to_it(door):
    await door.hear("chat", "Selam")
    await door.post("chat", b"{")
    assert [(line["upstream"], "upstream_ms" in line) for line in door.lines] == [
        ("127.0.0.1", True),
        ("127.0.0.1", False),
    ]
    assert {line["policy"] for line in door.lines} == {policy_hash(load())}


def test_the_policy_follows_what_decides_and_no_secret_or_port():
    changes = [{}, {"mode": "observe"}, {"pii": {"allow": ["x"]}}, {"pass_through": ["/files"]}, {"models": ["m"]}]
    assert len({policy_hash(load(**change)) for change in changes}) == len(changes)
    assert policy_hash(load(port=1, secret="s", gateway_keys=["k"], upstream_key="u")) == policy_hash(load())
    one, other = ({"entities": dict.fromkeys(order, "off")} for order in (("TCKN", "VKN"), ("VKN", "TCKN")))
    assert policy_hash(load(pii=one)) == policy_hash(load(pii=other))


@pytest.mark.parametrize(
    ("header", "logged"),
    [
        (f"00-{TRACE}-{SPAN}-01", TRACE),
        (f"01-{TRACE}-{SPAN}-00-later", TRACE),
        (f"00-{'0' * 32}-{SPAN}-01", None),
        (f"ff-{TRACE}-{SPAN}-01", None),
        (f"00-{wire.A}-{SPAN}-01", None),
    ],
)
async def test_the_callers_trace_is_logged_without_tracing(door, header, logged):
    await door.hear("chat", "Selam", {"traceparent": header})
    assert door.lines[0].get("trace_id") == logged
