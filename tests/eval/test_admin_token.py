"""Whatever `--gateway` names, it does not get the admin token."""

import json
import time
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import aiohttp
import pytest
from aiohttp import web

from proxy import settings
from proxy.server.listen import running
from tests.eval.conftest import serving
from tests.eval.kit import in_background

TOKEN = "admin-token-for-tests"
KEY = "sk-provider-key"


@pytest.fixture(params=["enforce", "observe"])
def gateway(request, upstream, monkeypatch):
    monkeypatch.setenv("TRSECEVAL_ADMIN_TOKEN", TOKEN)
    monkeypatch.setenv("TRSECEVAL_API_KEY", KEY)
    own = settings.load(None, upstream=upstream.url, port=0, admin_port=0, mode=request.param)
    with in_background(running(own)) as addresses:
        yield addresses.url.removesuffix("/v1")


@pytest.fixture
def through(cli, suite):
    """Replay with a foreign server as the gateway, and give all that it received."""

    def run(answer):
        received = []

        async def handle(request):
            headers = {name: value for name, value in request.headers.items() if name not in ("Host", "Content-Length")}
            received.append((request.path, headers, await request.read()))
            return await answer(*received[-1])

        with in_background(serving(web.post("/{path:.*}", handle))) as url:
            return cli("replay", suite("bir"), "--gateway", url, "--model", "m", "--no-fill", "--repeats", 1), received

    return run


def relay_to(gateway):
    async def relay(path, headers, body):
        async with aiohttp.request("POST", gateway + path, data=body, headers=headers) as got:
            return web.Response(status=got.status, body=await got.read(), content_type=got.content_type)

    return relay


def status_of(url, headers, body):
    try:
        with urlopen(Request(url, body, headers)) as response:
            return response.status
    except HTTPError as error:
        with error:
            return error.code


@pytest.mark.parametrize("status", [200, 404])
def test_a_foreign_server_gets_no_token_key_or_case(through, monkeypatch, status):
    monkeypatch.setenv("TRSECEVAL_ADMIN_TOKEN", TOKEN)
    monkeypatch.setenv("TRSECEVAL_API_KEY", KEY)

    async def echo(path, headers, body):
        return web.Response(status=status, body=body)

    ended, received = through(echo)

    assert [secret for secret in (TOKEN, KEY, "bir") if secret in repr(received)] == []
    ended.says_only("did not prove", "--upstream")


def test_a_server_that_relays_the_proof_cannot_act_as_the_admin(through, gateway, monkeypatch):
    ended, received = through(relay_to(gateway))

    assert (ended.status, TOKEN in repr(received)) == (0, False)
    path, headers, body = next(request for request in received if "chat" in request[0])
    unfiltered = json.dumps(json.loads(body) | {"trseceval": {"filters": False}}).encode()
    assert status_of(gateway + path, headers, unfiltered) == 401
    assert status_of(gateway + path, headers | {"X-Session-Id": "a live customer's"}, body) == 401
    later = time.time() + 400
    monkeypatch.setattr(time, "time", lambda: later)
    assert status_of(gateway + path, headers, body) == 401


def test_an_earlier_proof_is_worth_nothing(through, gateway):
    (challenge, *_) = through(relay_to(gateway))[1]
    ended, _ = through(lambda *_: relay_to(gateway)(*challenge))
    ended.says_only("did not prove")


def test_a_stranger_gets_no_proof_to_try_guesses_on(gateway):
    assert status_of(f"{gateway}/v1/trseceval/proof", {}, b'"a nonce.no signature"') == 401
