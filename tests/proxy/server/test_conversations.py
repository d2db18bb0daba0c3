"""Conversations that the upstream keeps."""

import subprocess
from contextlib import AsyncExitStack

import pytest
import redis

from tests.conftest import program
from tests.proxy import wire
from tests.proxy.conftest import error_code, eventually
from tests.proxy.offline import NOTICE, canary_of, placeholders
from tests.proxy.wire import A, B, Said


@pytest.fixture
async def store(tmp_path_factory):
    socket = tmp_path_factory.mktemp("r") / "s"
    command = [program("redis-server"), "--port", "0", "--unixsocket", socket, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as server:  # noqa: ASYNC220
        await eventually(socket.exists)
        server.url = f"unix://{socket}"
        yield server
        server.kill()


def follow_up(text, **chain):
    return {"model": "m", "input": text, **chain}


@pytest.fixture
def remembering(upstream):
    """A model that repeats every placeholder of the conversation, though only the newest turn is sent."""
    seen = []

    def say(sent):
        seen.extend(placeholders(sent))
        return Said(" ve ".join(seen))

    upstream.say = say


@pytest.mark.usefixtures("remembering")
async def test_two_replicas_serve_alternate_turns_and_one_restarts(store, start, upstream):
    settings = {"secret": "one secret for both", "store": {"url": store.url}}
    one = await start(**settings)
    async with AsyncExitStack() as first_life:
        two = await start(first_life, **settings)
        await one.hear("responses", f"TC {A}", stream=True)
        second = await two.hear("responses", f"<context>TC {B}</context>", previous_response_id="r1")
    two = await start(**settings)

    await one.hear("responses", "Telefonum 0532 123 45 67", previous_response_id="r2", stream=True)
    last = await two.hear("responses", "Hepsi?", previous_response_id="r3")

    assert second.text == f"{A} ve {placeholders(second.text)[0]}"
    assert last.text == f"{second.text} ve 0532 123 45 67"
    assert len({canary_of(body.decode()) for body in upstream.bodies}) == 1
    with redis.Redis.from_url(store.url) as client:
        kept = {key: client.get(key) for key in client.scan_iter()}
        assert all(client.ttl(key) > 0 for key in kept)
    assert len(kept) == 4
    assert A not in str(kept)


@pytest.mark.usefixtures("remembering")
async def test_with_the_store_down_a_chain_is_refused_and_the_rest_goes_on(store, start, upstream):
    door = await start(store={"url": store.url})
    await door.hear("responses", f"TC {A}")
    store.kill()
    store.wait()

    refused = await door.post("responses", follow_up(f"TC {A}", previous_response_id="r1"))

    assert (refused.status, await error_code(refused), len(upstream.bodies)) == (503, "store_down", 1)
    assert A in (await door.hear("responses", f"TC {A}")).text
    assert await door.metric("store_errors_total") == 2


@pytest.mark.usefixtures("remembering")
@pytest.mark.parametrize("chain", [{"previous_response_id": "r1"}, {"conversation": {"id": "c1"}}])
async def test_another_credential_gets_nothing_of_a_conversation(chain, door):
    await door.hear("responses", f"TC {A}", {"Authorization": "Bearer one"}, conversation="c1")

    own, other = [
        await door.post("responses", follow_up("Neydi?", **chain), headers={"Authorization": f"Bearer {key}"})
        for key in ("one", "two")
    ]

    assert A.encode() in own.raw
    assert A.encode() not in other.raw


async def test_a_canary_and_a_prompt_from_an_earlier_turn_are_still_watched(door, upstream):
    await door.post(
        "responses", {"input": [{"role": "system", "content": wire.SYSTEM}, {"role": "user", "content": "?"}]}
    )
    for secret in (canary_of(upstream.last), wire.SYSTEM):
        upstream.say = lambda sent, secret=secret: Said(secret)
        response = await door.post("responses", follow_up("Söyle", previous_response_id="r1"))
        assert wire.heard("responses", await response.json()).text == NOTICE


async def test_a_lost_conversations_canary_is_still_watched(start, upstream):
    await (await start()).hear("responses", "?", conversation="c1")
    canary = canary_of(upstream.last)
    upstream.say = lambda sent: Said(canary)
    assert (await (await start()).hear("responses", "Söyle", system=None, conversation="c1")).filtered


async def test_a_chain_that_the_gateway_has_lost_is_refused(door, upstream):
    response = await door.post("responses", follow_up("?", previous_response_id="r0"))
    assert (response.status, await error_code(response), upstream.bodies) == (400, "unknown_conversation", [])
