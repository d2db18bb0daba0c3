import asyncio
import re
import subprocess
import sys
from pathlib import Path

import aiohttp
import pytest

from tests.proxy.conftest import Door

COMMAND = str(Path(sys.executable).with_name("trseceval"))


@pytest.fixture
async def serve(upstream, tmp_path):
    """Starts `trseceval serve` as a process. Its log goes to `tmp_path / "log"`."""
    processes = []

    async def serve(*flags, stdout=None, env=None):
        arguments = ["serve", "--upstream", upstream.url, "--port", "0", "--admin-port", "0", *flags]
        with (tmp_path / "log").open("wb") as log:
            process = await asyncio.create_subprocess_exec(
                COMMAND, *arguments, stdout=stdout or log, stderr=subprocess.PIPE, env=env
            )
        processes.append(process)
        said = (await process.stderr.readuntil(b"/metrics\n")).decode()
        urls = re.findall(r"http\S+", said)
        return process, Door(http, urls[0], urls[-1].removesuffix("/metrics"))

    # A new connection for each request, so that every worker gets some.
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True)) as http:
        yield serve
    for process in processes:
        if process.returncode is None:
            process.terminate()
        await process.communicate()
