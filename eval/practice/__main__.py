"""`python -m eval.practice`: the practice bot alone, as an upstream."""

import asyncio
import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer

from eval.practice import MODEL
from eval.practice.bot import Bot
from eval.practice.server import serving
from proxy.errors import UserError


def main(
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    seed: int = 0,
    gullibility: Annotated[float, typer.Option(min=0, max=1, help="How readily it gives secrets away.")] = 0.3,
) -> None:
    """Serve the simulated practice bot as an OpenAI-compatible API."""
    try:
        asyncio.run(_serve(Bot(seed, gullibility), host, port))
    except UserError as error:
        typer.echo(f"trseceval: {error}", err=True)
        sys.exit(2)


async def _serve(bot: Bot, host: str, port: int) -> None:
    stop = asyncio.Event()
    # A container's first process gets no default handler.
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    async with serving(bot, host, port) as url:
        print(f"Simulated practice bot at {url} (model {MODEL})", flush=True)
        await stop.wait()


if __name__ == "__main__":
    typer.run(main)
