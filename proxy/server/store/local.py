"""The store of one machine: in memory, or in a temporary file that its workers share."""

import marshal
import sqlite3
import time
from pathlib import Path

from proxy.server.store._backend import Sealed, StoreDown

_PAGE = 16_384
_SCHEMA = f"""
PRAGMA page_size = {_PAGE};
PRAGMA journal_mode = WAL;
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS entries (age INTEGER PRIMARY KEY, key BLOB UNIQUE, expires INTEGER, fields BLOB);
"""
_OLDEST = "DELETE FROM entries WHERE age IN (SELECT age FROM entries ORDER BY age LIMIT ?)"
_WRITES_TO_TIDY = 16
_PAGES_IN_USE = "SELECT page_count - freelist_count FROM pragma_page_count, pragma_freelist_count"


def create(file: Path) -> None:
    """Before the workers open it: only one process at a time can set a file up."""
    _connect(file).close()


def _connect(file: Path | None) -> sqlite3.Connection:
    database = sqlite3.connect(file or ":memory:", timeout=0.5, isolation_level=None)
    database.executescript(_SCHEMA)
    return database


class LocalBackend:
    """When it is full, the entries that were written longest ago go."""

    remote = False

    def __init__(self, size: int, file: Path | None) -> None:
        self._database = _connect(file)
        self._pages = max(size // _PAGE, 4)
        self._room = 0
        """Bytes that may be written before the next tidying, which costs more than a write."""

    async def get(self, key: bytes) -> Sealed:
        try:
            return self._read(key)
        except sqlite3.Error:
            raise StoreDown from None

    async def put(self, key: bytes, fields: Sealed, ttl: int) -> None:
        run, now = self._database.execute, int(time.time())
        try:
            with self._database:
                run("BEGIN IMMEDIATE")
                merged = marshal.dumps({**self._read(key), **fields})
                run("REPLACE INTO entries VALUES (NULL, ?, ?, ?)", (key, now + ttl, merged))
                self._room -= max(len(merged), _PAGE // _WRITES_TO_TIDY)
                if self._room <= 0:
                    self._tidy(now)
        except sqlite3.Error:
            raise StoreDown from None

    async def delete(self, key: bytes) -> None:
        try:
            self._database.execute("DELETE FROM entries WHERE key = ?", (key,))
        except sqlite3.Error:
            raise StoreDown from None

    async def close(self) -> None:
        self._database.close()

    def _tidy(self, now: int) -> None:
        run, self._room = self._database.execute, _PAGE
        run(f"{_OLDEST} AND expires < ?", (4 * _WRITES_TO_TIDY, now))
        while run(_PAGES_IN_USE).fetchone()[0] > self._pages and run(_OLDEST, (8,)).rowcount:
            pass

    def _read(self, key: bytes) -> Sealed:
        query = "SELECT fields FROM entries WHERE key = ? AND expires >= ?"
        row = self._database.execute(query, (key, int(time.time()))).fetchone()
        fields: Sealed = marshal.loads(row[0]) if row else {}
        return fields
