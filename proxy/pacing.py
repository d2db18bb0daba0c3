"""Long scans pause now and then, so that short ones get their turn and abandoned ones end."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Abandoned(BaseException):
    """The client has left. Like a cancellation, it must not be taken for a filter's failure."""


class NeedsThread(BaseException):
    """A step on the event loop is about to wait. It is begun again in a thread, so it must have changed nothing."""


class _ThisThread(threading.local):
    on_pause: Callable[[], None] | None = None
    on_wait: Callable[[], None] | None = None
    prose = 0


_thread = _ThisThread()


def pause() -> None:
    """Call it before each slice of any work that grows with a body. On the event loop it does nothing."""
    if _thread.on_pause:
        _thread.on_pause()


def before_waiting() -> None:
    """Call it before waiting for another process, so that other work goes on meanwhile."""
    if _thread.on_wait:
        _thread.on_wait()


def scanned_prose(characters: int) -> None:
    """Plain prose is allowed more time than other text, so that a slow machine refuses no ordinary document."""
    _thread.prose += characters


def prose_so_far() -> int:
    """A running total for this thread."""
    return _thread.prose


def pace(on_pause: Callable[[], None] | None = None, on_wait: Callable[[], None] | None = None) -> None:
    """Set this thread's hooks. With none, take them away."""
    _thread.on_pause, _thread.on_wait = on_pause, on_wait


@contextmanager
def paced(on_pause: Callable[[], None] | None, on_wait: Callable[[], None] | None = None) -> Iterator[None]:
    pace(on_pause, on_wait)
    try:
        yield
    finally:
        pace()
