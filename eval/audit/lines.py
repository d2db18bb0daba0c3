"""The request lines of logs as they are kept: compressed, rotated, wrapped by a runtime, among other lines."""

import bz2
import gzip
import lzma
import sqlite3
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Annotated, Any, Literal

import orjson
from pydantic import AwareDatetime, BaseModel, Field, NonNegativeInt, ValidationError

from proxy.errors import UserError

_LONGEST_LINE = 1 << 20
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_WRAPPERS = ("log", "MESSAGE", "message")
"""Where Docker, journald and log shippers put a program's line within JSON of their own."""
Counts = Annotated[dict[str, NonNegativeInt], Field(default_factory=dict)]


class PartialForms(BaseModel):
    """How many values of one entity, from one place, the customer saw in part."""

    origin: str
    tool: str | None = None
    field: str = "$"
    entity: str
    count: NonNegativeInt


class LogLine(BaseModel):
    """The keys that `audit` and `policy` read."""

    request_id: str
    time: AwareDatetime
    traffic: Literal["live", "replay"]
    mode: Literal["enforce", "observe"]
    app: str
    outcome: str
    key_id: str | None = None
    upstream: str | None = None
    upstream_ms: float | None = None
    policy: str | None = None
    session: str | None = None
    blocked: str | None = None
    canary_leak: str | None = None
    recital: bool = False
    recital_released: bool = False
    unscanned: bool = False
    pii: Counts
    pii_unmasked: Counts
    attachments: Counts
    detections: Counts
    recall: Counts
    calls_stopped: Counts
    partial: list[PartialForms] = Field(default_factory=list)

    @property
    def was_sent(self) -> bool:
        return self.upstream_ms is not None

    @property
    def is_old(self) -> bool:
        """Of a release that logged no policy. A request that no app took has none either, and went nowhere."""
        return self.policy is None and self.was_sent


@dataclass(slots=True)
class LogFiles:
    """Gives each request once, and keeps count of all that it leaves out."""

    paths: Sequence[Path]
    files: int = 0
    other_lines: int = 0
    damaged_lines: int = 0
    repeated_lines: int = 0
    cut_short: list[str] = field(default_factory=list)
    without_requests: list[str] = field(default_factory=list)

    def __iter__(self) -> Iterator[LogLine]:
        # Rotated copies overlap. A nameless database lies on disk, so the ids take no memory.
        with closing(sqlite3.connect("")) as seen:
            seen.execute("CREATE TABLE seen (time INTEGER, id TEXT, PRIMARY KEY (time, id)) WITHOUT ROWID")
            for given in self.paths:
                for path in sorted(filter(Path.is_file, given.rglob("*"))) if given.is_dir() else [given]:
                    for line in self._requests_in(path):
                        key = int(line.time.timestamp()), line.request_id
                        if seen.execute("INSERT OR IGNORE INTO seen VALUES (?, ?)", key).rowcount:
                            yield line
                        else:
                            self.repeated_lines += 1

    def why_empty(self) -> str:
        if self.damaged_lines:
            return f"all {self.damaged_lines} request lines are damaged. Give the log as the gateway wrote it."
        return "found no request line. Give what `trseceval serve` wrote, as UTF-8 text, .gz, .bz2 or .xz."

    def _requests_in(self, path: Path) -> Iterator[LogLine]:
        self.files += 1
        others, has_requests = self.other_lines, False
        try:
            with _opened(path) as file:
                while raw := file.readline(_LONGEST_LINE):
                    if line := self._request(raw):
                        has_requests = True
                        yield line
        except (EOFError, zlib.error):
            self.cut_short.append(path.name)
        except (OSError, lzma.LZMAError) as error:
            reason = getattr(error, "strerror", None) or f"it is not a sound {path.suffix} file"
            raise UserError(f"cannot read {path}: {reason}.") from None
        if self.other_lines > others and not has_requests:
            self.without_requests.append(path.name)

    def _request(self, raw: bytes) -> LogLine | None:
        try:
            if b"request_id" in raw and b"traffic" in raw and (fields := _fields(raw)):
                return LogLine.model_validate(fields)
            self.other_lines += not raw.isspace()
        except (orjson.JSONDecodeError, ValidationError):
            self.damaged_lines += 1
        return None


def _opened(path: Path) -> AbstractContextManager[IO[bytes]]:
    if str(path) == "-":
        return nullcontext(sys.stdin.buffer)
    file: IO[bytes] = _OPENERS.get(path.suffix.lower(), open)(path, "rb")
    return file


def _fields(raw: bytes) -> dict[str, Any] | None:
    """Whatever stands before the JSON is a runtime's time stamp or a container's name."""
    if (start := raw.find(b"{")) < 0:
        return None
    fields: dict[str, Any] = orjson.loads(raw[start:])
    if fields.get("event") == "request":
        return fields
    inner = next((fields[key] for key in _WRAPPERS if isinstance(fields.get(key), str | dict)), "")
    return _fields(inner.encode() if isinstance(inner, str) else orjson.dumps(inner))
