"""Conversations that the upstream keeps."""

import asyncio
import base64
import json
import subprocess
from contextlib import AsyncExitStack

import pytest
import redis

from proxy.server.conversations import ConversationStore
from proxy.server.store import Store
from proxy.server.store.valkey import ValkeyBackend
from proxy.settings import StoreSettings, load
from tests.conftest import program
from tests.proxy import wire
from tests.proxy.conftest import error_code, eventually
from tests.proxy.offline import KEYS, NOTICE, Turn, canary_of, placeholders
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

    assert second.text == f"{A} ve *****"
    assert last.text == f"{second.text} ve 0532 123 45 67"
    assert len({canary_of(body.decode()) for body in upstream.bodies}) == 1
    with redis.Redis.from_url(store.url) as client:
        kept = {key: client.hgetall(key) for key in client.scan_iter()}
        assert all(client.ttl(key) > 0 for key in kept)
    assert len(kept) == 4 + 1  # The answers, and their prompt.
    assert A not in str(kept)


@pytest.mark.parametrize("shared", [False, True], ids=["local", "valkey"])
@pytest.mark.parametrize(("status", "afterwards"), [(200, 400), (404, 200)])
async def test_a_deleted_response_leaves_the_store_once_the_upstream_agrees(
    shared, status, afterwards, store, start, upstream
):
    door = await start(store={"url": store.url} if shared else {})
    await door.hear("responses", f"TC {A}")
    upstream.answers({"deleted": status == 200}, status=status)
    async with door.http.delete(f"{door.url}/responses/r1") as deletion:
        assert deletion.status == status
    upstream.handler = None

    assert (await door.post("responses", follow_up("Devam", previous_response_id="r1"))).status == afterwards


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
async def test_another_credential_gets_nothing_of_a_conversation(door):
    chain = {"previous_response_id": "r1"}
    await door.hear("responses", f"TC {A}", {"Authorization": "Bearer one"})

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


@pytest.mark.parametrize("chain", [{"previous_response_id": "r0"}, {"conversation": "c0"}])
async def test_a_conversation_that_the_gateway_has_lost_is_refused(chain, door, upstream):
    response = await door.post("responses", follow_up("?", **chain))
    assert (response.status, await error_code(response), upstream.bodies) == (400, "unknown_conversation", [])
    assert b"lost in a restart" in response.raw


@pytest.mark.usefixtures("remembering")
async def test_a_conversation_survives_a_new_secret_while_the_old_one_is_listed(store, start, upstream):
    old, new, kept = "the secret of last year", "the secret of this year", {"store": {"url": store.url}}
    await (await start(secret=old, **kept)).hear("responses", f"TC {A}")
    rotated, without = await start(secret=new, previous_secrets=[old], **kept), await start(secret=new, **kept)

    assert (await rotated.hear("responses", "Neydi?", previous_response_id="r1")).text == A
    assert (await rotated.hear("responses", "Bir daha?", previous_response_id="r2")).text == A
    await rotated.hear("responses", f"TC {A}")

    first, *_, last = (body.decode() for body in upstream.bodies)
    assert canary_of(first) == canary_of(upstream.bodies[2].decode()) != canary_of(last)
    assert placeholders(first) != placeholders(last)
    assert await error_code(await without.post("responses", follow_up("?", previous_response_id="r1"))) == (
        "unknown_conversation"
    )


def bearer(**claims):
    parts = ({"alg": "RS256"}, {"iss": "https://login.example/tenant", "sub": "bot"} | claims, "signature")
    token = ".".join(base64.urlsafe_b64encode(json.dumps(part).encode()).decode().rstrip("=") for part in parts)
    return {"Authorization": f"Bearer {token}"}


@pytest.mark.usefixtures("remembering")
async def test_a_refreshed_token_keeps_its_conversation_and_a_forged_one_gets_nothing(door, upstream):
    await door.hear("responses", f"TC {A}", bearer(exp=1))
    again = follow_up("Neydi?", previous_response_id="r1")

    refreshed = await door.post("responses", again, headers=bearer(exp=2))
    another = await door.post("responses", again, headers=bearer(sub="another bot"))
    upstream.answers({"error": {"message": f"Bad token for {placeholders(upstream.bodies[0].decode())}"}}, 401)
    forged = await door.post("responses", again, headers=bearer(exp=3))

    assert A.encode() in refreshed.raw
    assert await error_code(another) == "unknown_conversation"
    assert forged.status == 401
    assert A.encode() not in forged.raw


async def test_a_store_that_hangs_holds_no_first_turn_up(store, start, monkeypatch):
    door, waiting = await start(store={"url": store.url}), []

    async def hang(*arguments):
        waiting.append(asyncio.current_task())
        await asyncio.Event().wait()

    monkeypatch.setattr(ValkeyBackend, "get", hang)
    monkeypatch.setattr(ValkeyBackend, "put", hang)
    for stream in (False, True):
        assert (await door.hear("responses", "Selam", {"X-Session-Id": "s"}, stream=stream)).text == "Merhaba!"

    assert waiting
    assert not any(task.done() for task in waiting)
    assert await door.metric("store_errors_total") == 2


async def test_fifty_thousand_conversations_with_a_long_prompt_fit_the_default_store():
    """At a twenty-fifth of the size, in a twenty-fifth of the store."""
    settings = load()
    store = Store(StoreSettings(memory_bytes=settings.store.memory_bytes // 25))
    prompt = " ".join(f"Kural {number} geçerlidir." for number in range(600))
    assert len(prompt) > 13_000

    def conversation(**more):
        turn = Turn("responses", wire.request("responses", f"TC {A}", prompt, **more), session=None, mode="observe")
        return turn.pipeline, ConversationStore(store, [KEYS], turn.pipeline)

    pipeline, _ = conversation()
    for number in range(50_000 // 25):
        pipeline.rewriter.id = f"resp_{number:050}"
        await ConversationStore(store, [KEYS], pipeline).save()

    assert (await conversation(previous_response_id=f"resp_{0:050}")[1].load()).prompt == prompt


async def test_a_full_store_drops_what_was_written_longest_ago():
    store = Store(StoreSettings(memory_bytes=200_000))
    for number in range(3000):
        await store.put(KEYS, b"scope", str(number), {"text": "a" * 100})
    await store.put(KEYS, b"scope", "2999", {"more": 1})
    await store.put(KEYS, b"scope", "expired", {"text": "a"}, ttl=-1)

    kept = [await store.get(KEYS, b"scope", name) for name in ("0", "2999", "expired")]
    assert kept == [{}, {"text": "a" * 100, "more": 1}, {}]
