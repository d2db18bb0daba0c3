"""Writing lines without ever waiting for whoever reads them."""

import contextlib
import os
import queue
import threading
from collections.abc import Callable
from typing import BinaryIO

QUEUED_LINES = 10_000
_CLOSING_SECONDS = 2


class LineWriter:
    """A pipe or a terminal is written by a thread. Lines past a bounded queue are dropped and counted."""

    def __init__(self, file: BinaryIO, dropped: Callable[[], None] = lambda: None) -> None:
        self._file = file
        self._dropped = dropped
        self._queue: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._thread = None if file.seekable() else threading.Thread(target=self._drain, name="lines", daemon=True)
        if self._thread:
            self._thread.start()

    def write(self, line: bytes) -> None:
        if self._thread is None:
            try:
                self._file.write(line)
                self._file.flush()
            except OSError:  # A full disk must not stop the traffic.
                self._dropped()
        elif self._queue.qsize() < QUEUED_LINES:
            self._queue.put(line)
        else:
            self._dropped()

    def close(self) -> None:
        if self._thread:
            self._queue.put(b"")
            self._thread.join(_CLOSING_SECONDS)

    def _drain(self) -> None:
        while line := self._queue.get():
            # Past the file's buffer: at exit Python would wait for its lock.
            with contextlib.suppress(OSError):
                while line:
                    line = line[os.write(self._file.fileno(), line) :]
            if line:
                self._dropped()
