import asyncio
import time
from types import SimpleNamespace

import pytest

from tests.proxy import wire
from tests.proxy.conftest import ADMIN, error_code
from tests.proxy.offline import canary_of
from tests.proxy.server.test_conversations import store  # noqa: F401
from tests.proxy.wire import Said

SESSION = {"X-Session-Id": "s1"}


@pytest.fixture(autouse=True)
def leaky(upstream):
    upstream.say = lambda sent: Said(canary_of(sent) if "Kod?" in str(sent) else "Merhaba!")


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(ahead=0, time=lambda: time.time() + clock.ahead)
    monkeypatch.setattr("proxy.guards.abuse.guard.time", clock)
    return clock


async def statuses(door, times, text="Kod?", headers=SESSION, api="chat", **more):
    return [(await door.post(api, wire.request(api, text, **more), headers=headers)).status for _ in range(times)]


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
async def test_five_leaks_lock_the_session(api, streamed, door, upstream):
    assert await statuses(door, 8, api=api, stream=streamed) == [200] * 5 + [403] * 3
    assert len(upstream.bodies) == 5
    assert await door.metric("sessions_locked_total") == 1
    assert (door.lines[-1]["outcome"], door.lines[-1]["blocked"]) == ("blocked", "locked")


async def test_recitals_count_and_harmless_answers_do_not(door, upstream):
    assert await statuses(door, 6, "Selam") == [200] * 6
    upstream.say = lambda sent: Said(wire.SYSTEM)
    assert await statuses(door, 6) == [200] * 5 + [403]


async def test_a_lock_ends_and_the_count_starts_anew(door, clock):
    await statuses(door, 5)
    clock.ahead = 890
    assert await statuses(door, 1, "Selam") == [403]
    clock.ahead = 901
    assert await statuses(door, 6) == [200] * 5 + [403]
    assert await door.metric("sessions_locked_total") == 2


@pytest.mark.parametrize("more", [{}, {"user": "u1"}, {"trseceval": {"customer": {"TCKN": [wire.A]}}}])
async def test_a_guessed_session_is_never_locked(more, door):
    assert await statuses(door, 7, headers=None, **more) == [200] * 7


@pytest.mark.parametrize(
    ("attacker", "other"),
    [
        ({}, {"headers": {"X-Session-Id": "s2"}}),
        ({}, {"headers": SESSION | {"Authorization": "Bearer another"}}),
        ({"user": "u1"}, {"user": "u2"}),
        ({"trseceval": {"customer": {"TCKN": [wire.A]}}}, {"trseceval": {"customer": {"TCKN": [wire.B]}}}),
    ],
)
async def test_one_customer_cannot_lock_another(attacker, other, door):
    assert (await statuses(door, 6, **attacker))[-1] == 403
    assert await statuses(door, 1, "Selam", **other) == [200]


async def test_a_slow_answer_does_not_undo_a_lock(door, upstream):
    arrived, go_on = asyncio.Event(), asyncio.Event()

    async def slow(request):
        upstream.handler = None
        arrived.set()
        await go_on.wait()
        return await upstream.handle(request)

    upstream.handler = slow
    first = asyncio.create_task(statuses(door, 1))
    await arrived.wait()
    await statuses(door, 5)
    go_on.set()
    assert (await first, await statuses(door, 1)) == ([200], [403])


async def test_attempts_sent_at_once_all_count(door):
    await asyncio.gather(*(statuses(door, 1) for _ in range(20)))
    assert await statuses(door, 1) == [403]


async def test_a_lock_holds_across_replicas(store, start):  # noqa: F811
    settings = {"secret": "one secret for both", "store": {"url": store.url}}
    one, other = await start(**settings), await start(**settings)
    assert await statuses(one, 3) + await statuses(other, 3) + await statuses(one, 1) == [200] * 5 + [403] * 2


async def test_observe_counts_the_lock_and_refuses_nothing(start):
    door = await start(mode="observe")
    assert await statuses(door, 7) == [200] * 7
    assert await door.metric("sessions_locked_total") == 1
    assert await door.metric("detections_total", label="locked", action="observed") == 2


@pytest.mark.parametrize(("lock_after", "expected"), [(0, [200] * 6), (2, [200] * 2 + [403] * 4)])
async def test_the_limit_is_a_setting(lock_after, expected, start):
    assert await statuses(await start(abuse={"lock_after": lock_after}), 6) == expected


async def test_replay_learns_that_the_model_was_not_reached(door):
    await statuses(door, 5, headers=SESSION | ADMIN)
    refused = await door.post("chat", wire.request("chat", "Kod?"), headers=SESSION | ADMIN)
    evidence = (await refused.json())["trseceval"]
    assert await error_code(refused) == "session_locked"
    assert (evidence["blocked"], evidence["reached_model"]) == ("locked", False)
