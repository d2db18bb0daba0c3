"""Run the gateway's benchmark. It needs Linux, and sends to loopback only."""

import argparse
import resource
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import aiohttp
import uvloop

from benchmarks.gateway import servers
from benchmarks.gateway.load import Load
from benchmarks.gateway.measures import MEASURES, Bench
from benchmarks.gateway.texts import Texts


async def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gateway", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=MEASURES, default=list(MEASURES))
    parser.add_argument("--prose", type=Path, help="a sentence a line; without it, the built-in benign requests")
    parser.add_argument("--litellm", default=shutil.which("litellm"), help="the litellm program, if it is not on PATH")
    parser.add_argument("--sessions", type=int, default=200_000, help="for `memory`, which takes about 3 ms for each")
    options = parser.parse_args()
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(8192, hard := resource.getrlimit(resource.RLIMIT_NOFILE)[1]), hard))
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        upstream = stack.enter_context(servers.mock(options.prose))
        gateway = stack.enter_context(servers.gateway(upstream, folder))
        rivals = [stack.enter_context(servers.floor(upstream))]
        if options.litellm:
            rivals.append(stack.enter_context(servers.litellm(options.litellm, upstream, folder)))
        # LiteLLM drops a connection after five idle seconds, which is about as long as the others' turns take.
        async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0, keepalive_timeout=3)) as http:
            bench = Bench(
                Load(http),
                Texts(options.prose, seed=1),
                Texts(None, seed=3),
                upstream,
                gateway,
                rivals,
                options.sessions,
            )
            for name in options.only:
                await MEASURES[name](bench)


uvloop.run(main())
