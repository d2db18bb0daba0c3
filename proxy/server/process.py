"""What a gateway process sets up for itself: the event loop, its limits and its signals."""

import asyncio
import contextlib
import gc
import signal
import sys
from collections.abc import Coroutine
from typing import Any


def run(main: Coroutine[Any, Any, None]) -> None:
    # While a thread scans a large body, the event loop waits this long for each of its turns.
    sys.setswitchinterval(0.001)
    if sys.platform == "win32":
        return asyncio.run(main)
    import resource

    import uvloop

    with contextlib.suppress(ValueError, OSError):  # Each stream takes two sockets, and the usual limit is 1,024.
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 65_536)), hard))
    return uvloop.run(main)


def stop_signal() -> asyncio.Event:
    """Set by SIGTERM or Ctrl-C."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGTERM, signal.SIGINT):
        with contextlib.suppress(NotImplementedError):  # Windows: Ctrl-C cancels the main task instead.
            loop.add_signal_handler(number, stop.set)
    return stop


def settle_in() -> None:
    """What start-up made lives as long as the process, so the garbage collector need not walk it again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(10_000)
