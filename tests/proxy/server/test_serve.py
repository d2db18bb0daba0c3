"""`trseceval serve` as a process."""

import asyncio
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.proxy import wire
from tests.proxy.conftest import eventually, stream
from tests.proxy.server.conftest import COMMAND
from tests.proxy.wire import Said


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(pid) for pid in children if b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes()]


@pytest.mark.skipif(sys.platform != "linux", reason="finds the workers in /proc")
async def test_two_workers_count_as_one_and_a_dead_one_is_replaced(serve, tmp_path):
    process, door = await serve("--workers", "2")

    await asyncio.gather(*(door.hear("chat", "?", stream=n % 2 == 0) for n in range(100)))
    assert [await door.metric("requests_total") for _ in range(5)] == [100] * 5

    victim = workers_of(process)[0]
    os.kill(victim, signal.SIGKILL)
    assert b"replaced" in await process.stderr.readline()
    await door.hear("chat", "?")

    assert len(set(workers_of(process)) - {victim}) == 2
    assert await door.metric("requests_total") == 101
    assert len({json.loads(line)["request_id"] for line in (tmp_path / "log").read_text().splitlines()}) == 101


@pytest.mark.parametrize("workers", ["1", "2"])
async def test_sigterm_lets_a_stream_finish(workers, serve, upstream):
    release = asyncio.Event()

    async def handler(request):
        first, *rest = wire.events("chat", Said("Sonuna kadar geldi."), {})
        response = await stream(request, [first])
        await release.wait()
        await response.write(b"".join(map(wire.sse, rest)))
        return response

    async def draining():
        async with door.http.get(f"{door.admin_url}/readyz") as response:
            return response.status == 503

    upstream.handler = handler
    process, door = await serve("--workers", workers)
    assert not await draining()
    hearing = asyncio.create_task(door.hear("chat", "?", stream=True))
    await eventually(lambda: upstream.bodies)

    process.terminate()
    await eventually(draining)
    await asyncio.sleep(0.2)
    release.set()

    assert (await hearing).text == "Sonuna kadar geldi."
    assert (await process.wait(), await process.stderr.read()) == (0, b"")


@pytest.mark.parametrize(
    ("flags", "remedy"),
    [
        ("--port 0", "--upstream"),
        ("--upstream x.example --port BUSY", "choose another with --port"),
        ("--upstream x.example --port 0 --set upstream_ca=absent.pem --workers 2", "Give a PEM file"),
    ],
)
async def test_a_wrong_start_is_one_line_with_the_remedy(flags, remedy, upstream):
    arguments = flags.replace("BUSY", str(upstream.port)).split()
    process = await asyncio.create_subprocess_exec(
        COMMAND, "serve", "--admin-port", "0", *arguments, stderr=subprocess.PIPE
    )
    (line,) = (await process.communicate())[1].decode().splitlines()
    assert process.returncode == 2
    assert remedy in line


def test_help_imports_neither_spacy_nor_presidio():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", COMMAND, "--help"], capture_output=True, text=True, check=True
    )
    assert "typer" in run.stderr
    assert not re.search("spacy|presidio|aiohttp", run.stderr)
