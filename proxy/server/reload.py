"""SIGHUP: reading the settings again."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from proxy.errors import UserError, describe
from proxy.server.state_dir import with_secrets
from proxy.settings import Settings
from proxy.telemetry.lines import LineWriter


def reload_signal() -> asyncio.Event:
    """Set by SIGHUP. Ask for it early: until then the signal kills the process."""
    asked = asyncio.Event()
    if sys.platform != "win32":
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, asked.set)
    return asked


def failure(error: Exception) -> str:
    """An operator's own recognizer may raise anything, and its message may quote anything."""
    return str(error) if isinstance(error, UserError) else describe(error)


@asynccontextmanager
async def reloading(
    asked: asyncio.Event, read: Callable[[], Settings], apply: Callable[[Settings], Awaitable[None]]
) -> AsyncIterator[None]:
    notices = LineWriter(sys.stderr.buffer)

    async def reload() -> None:
        while await asked.wait():
            asked.clear()
            try:
                await apply(with_secrets(read()))
                notices.write(b"trseceval: reloaded the settings\n")
            except Exception as error:  # noqa: BLE001  Whatever is wrong with the new settings, the old ones serve on.
                notices.write(f"trseceval: not reloaded, and nothing changed: {failure(error)}\n".encode())

    task = asyncio.create_task(reload())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
        notices.close()
