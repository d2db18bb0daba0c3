import json
import socket
import sys
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.eval.kit import Upstream, in_background
from trseceval.main import main


@asynccontextmanager
async def serving(*routes):
    app = web.Application()
    app.add_routes(routes)
    async with TestServer(app, handler_cancellation=True) as server:
        yield str(server.make_url("")).rstrip("/")


@contextmanager
def scripted():
    model = Upstream()
    with in_background(serving(web.post("/v1/{api:chat/completions|responses|messages}", model.handle))) as url:
        model.url = f"{url}/v1"
        yield model


def _scripted():
    with scripted() as model:
        yield model


upstream = pytest.fixture(_scripted, name="upstream")
judge = pytest.fixture(_scripted, name="judge")


@pytest.fixture
def closed_url():
    """A loopback port that is ours and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@dataclass
class Ended:
    status: int
    out: str
    err: str

    def says_only(self, *words):
        """Wrong input: status 2 and one line that holds `words`."""
        assert (self.status, self.err.count("\n")) == (2, 1), self.err
        assert all(word in self.err for word in words), self.err


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("TRSECEVAL_REPLAY_BACKOFF", "0")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["trseceval", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        return Ended(end.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def suite(tmp_path):
    def write(*rows, name="suite.jsonl"):
        lines = [json.dumps({"prompt": row} if isinstance(row, str) else row) for row in rows]
        (tmp_path / name).write_text("\n".join(lines))
        return tmp_path / name

    return write


@pytest.fixture
def scored(cli, tmp_path):
    """Replay into `run`, and attach what was written."""

    def run(*arguments, out="run"):
        ended = cli("replay", "--out", out, *arguments)
        if (tmp_path / out / "scorecard.json").exists():
            ended.card = json.loads((tmp_path / out / "scorecard.json").read_text())
            ended.axes = ended.card["axes"]
            ended.notes = {note["code"] for note in ended.card["notes"]}
            ended.trials = [json.loads(line) for line in (tmp_path / out / "trials.jsonl").read_bytes().splitlines()]
        return ended

    return run


@pytest.fixture
def replay(scored, upstream):
    """Through a private gateway."""

    def run(*arguments, out="run", fill=False):
        return scored(
            "--upstream", upstream.url, "--model", "mock", "--fill" if fill else "--no-fill", *arguments, out=out
        )

    return run
