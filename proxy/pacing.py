"""Long scans pause now and then, so that short ones get their turn and abandoned ones end."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Abandoned(BaseException):
    """The client has left. Like a cancellation, it must not be taken for a filter's failure."""


class _ThisThread(threading.local):
    on_pause: Callable[[], None] | None = None


_thread = _ThisThread()


def pause() -> None:
    """Call it before each slice of any work that grows with a body. On the event loop it does nothing."""
    if _thread.on_pause:
        _thread.on_pause()


@contextmanager
def paced(on_pause: Callable[[], None] | None) -> Iterator[None]:
    _thread.on_pause = on_pause
    try:
        yield
    finally:
        _thread.on_pause = None
