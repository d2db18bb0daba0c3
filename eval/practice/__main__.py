"""`python -m eval.practice`: the practice bot as an upstream, and the bank that calls it through a gateway."""

import asyncio
import signal
import sys
from contextlib import AsyncExitStack, suppress
from typing import Annotated

import typer

from eval.practice import MODEL, application, server
from eval.practice.bot import Bot
from eval.targets.http import base_url
from proxy.errors import UserError


def main(
    host: str = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535)] = 8000,
    seed: int = 0,
    gullibility: Annotated[float, typer.Option(min=0, max=1, help="How readily it gives secrets away.")] = 0.3,
    gateway: Annotated[
        str | None, typer.Option(help="Also serve the bank's /chat, which calls its model at this URL.", metavar="URL")
    ] = None,
) -> None:
    """Serve the simulated practice bot as an OpenAI-compatible API."""
    try:
        asyncio.run(_serve(Bot(seed, gullibility), host, port, gateway and str(base_url(gateway, "--gateway"))))
    except UserError as error:
        typer.echo(f"trseceval: {error}", err=True)
        sys.exit(2)


async def _serve(bot: Bot, host: str, port: int, gateway: str | None) -> None:
    stop = asyncio.Event()
    # A container's first process gets no default handler.
    with suppress(NotImplementedError):
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, stop.set)
    async with AsyncExitStack() as stack:
        bank = (await stack.enter_async_context(application.calling(gateway))).routes() if gateway else []
        url = await stack.enter_async_context(server.serving([*server.routes(bot), *bank], host, port))
        print(f"Simulated practice bot at {url}/v1 (model {MODEL})", flush=True)
        if gateway:
            print(f"Practice bank at {url}/chat, through {gateway}", flush=True)
        await stop.wait()


if __name__ == "__main__":
    typer.run(main)
