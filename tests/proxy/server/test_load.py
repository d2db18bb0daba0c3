"""Large, abandoned and unread work. It is measured in steps taken; `python -m benchmarks.gateway` has the times."""

import asyncio
import json
import os
import threading
import time
from types import SimpleNamespace

import pytest

from proxy import pacing
from proxy.guards.pii.detector import Detector
from proxy.server import offload
from proxy.server.offload import Offload, Threads
from proxy.telemetry.lines import QUEUED_LINES, LineWriter
from recognizers_tr._scan.stream import Stream
from tests.proxy import wire
from tests.proxy.conftest import error_code, eventually


def burn(slices, taken):
    for _ in range(slices):
        until = time.thread_time() + 0.001
        while time.thread_time() < until:
            pass
        taken.append(1)
        pacing.pause()


@pytest.mark.parametrize(("count", "size"), [(16, 300_000), (1, 4_000_000)])
async def test_a_small_scan_does_not_wait_for_large_ones(count, size):
    threads, taken = Threads(), []
    large = [Offload(threads, 60) for _ in range(count)]
    tasks = [asyncio.create_task(each.run(size, burn, 4800 // count, taken)) for each in large]
    await eventually(lambda: len(taken) > 10 * count)

    before = len(taken)
    await Offload(threads, 60).run(20_000, burn, 20, [])
    waited = len(taken) - before

    await asyncio.gather(*(each.drop() for each in large))
    await asyncio.gather(*tasks, return_exceptions=True)
    threads.close()
    assert waited < 0.15 * 4800
    assert len(taken) < 4800


async def test_abandoned_work_is_dropped_and_counts_until_it_is(start, upstream, monkeypatch):
    scanning, release, scanned, find = threading.Event(), threading.Event(), [], Detector.find

    def held_find(self, text, *more):
        if text.startswith("uzun"):
            scanned.append(text)
            scanning.set()
            release.wait(30)
        return find(self, text, *more)

    monkeypatch.setattr(Detector, "find", held_find)
    door = await start(limits={"in_flight_bytes": 150_000})
    large = {"model": "m", "messages": [{"role": "user", "content": f"uzun {n} " + "söz " * 200} for n in range(80)]}
    leaving = asyncio.create_task(door.post("chat", large))
    await eventually(scanning.is_set)
    leaving.cancel()
    await asyncio.sleep(0.1)

    assert await error_code(await door.post("chat", large)) == "busy"
    release.set()
    await eventually(lambda: "client_closed" in door.log)
    assert (len(scanned), upstream.bodies) == (1, [])
    assert (await door.post("chat", large)).status == 200


@pytest.mark.parametrize("cell", ["0", "0.5", "[]", '""'])
async def test_a_huge_array_is_served_or_refused_without_a_scan_of_each_cell(cell, door, monkeypatch):
    scans, find = [], Detector.find
    monkeypatch.setattr(Detector, "find", lambda *arguments: scans.append(1) or find(*arguments))
    body = json.dumps(wire.request("chat", "?", data="@")).replace('"@"', f"[{','.join([cell] * 200_000)}]")

    assert (await door.post("chat", body.encode())).status in (200, 413)
    assert len(scans) < 100


@pytest.mark.parametrize(("mode", "status"), [("enforce", 413), ("observe", 200)])
async def test_a_scan_ends_when_its_cpu_time_is_spent(mode, status, start):
    door = await start(mode=mode, limits={"scan_seconds": 0.01})
    response = await door.post("chat", wire.request("chat", "12 345 6789 " * 80_000))
    assert response.status == status
    assert "too_costly" in door.log


@pytest.mark.parametrize(
    ("words", "status"),
    [("Siparişim dün gelecekti ama hâlâ yola çıkmamış görünüyor. ", 200), ("12 345 6789 ", 413)],
    ids=["prose", "numbers"],
)
async def test_a_slow_machine_refuses_dense_text_and_serves_prose(words, status, door, monkeypatch):
    """On this test's clock, every text takes 7 s a MB."""
    fed, feed = [], Stream.feed
    monkeypatch.setattr(Stream, "feed", lambda stream, text: fed.append(len(text)) or feed(stream, text))
    monkeypatch.setattr(offload, "time", SimpleNamespace(thread_time=lambda: sum(fed) * 7e-6))

    assert (await door.post("chat", wire.request("chat", words * (300_000 // len(words))))).status == status


async def test_a_log_that_nobody_reads_stops_neither_traffic_nor_sigterm(serve):
    unread, pipe = os.pipe()
    process, door = await serve(stdout=pipe)
    for _ in range(20):
        await asyncio.gather(*(door.hear("chat", "?") for _ in range(20)))

    process.terminate()
    assert await process.wait() == 0
    os.close(unread), os.close(pipe)


def test_lines_past_the_queue_are_dropped_and_counted():
    unread, pipe = os.pipe()
    dropped = []
    with open(pipe, "wb") as file:
        writer = LineWriter(file, lambda: dropped.append(1))
        for _ in range(QUEUED_LINES + 1000):
            writer.write(b"x" * 1023 + b"\n")
        assert 900 < len(dropped) <= 1000
        os.close(unread)
        writer.close()
