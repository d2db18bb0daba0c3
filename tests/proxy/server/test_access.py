import gzip

import pytest
from aiohttp import web
from yarl import URL

from proxy.server.routes import Router, request_line
from proxy.settings import load
from tests.proxy import wire
from tests.proxy.conftest import ADMIN, error_code
from tests.proxy.offline import NOTICE, canary_of
from tests.proxy.wire import A, B, Said


@pytest.mark.parametrize(
    ("base", "path", "anthropic", "expected"),
    [
        ("127.0.0.1:11434", "/v1/chat/completions", False, "http://127.0.0.1:11434/v1/chat/completions"),
        ("api.example", "/chat/completions", False, "https://api.example/v1/chat/completions"),
        ("https://a.example/v1beta/openai/", "/v1/models/x/y", False, "https://a.example/v1beta/openai/models/x/y"),
        ("https://a.example", "/v1/messages", True, "https://a.example/v1/messages"),
        ("https://a.example/anthropic", "/v1/messages", True, "https://a.example/anthropic/v1/messages"),
        ("https://a.example/openai/v1?v=1", "/v1/responses", False, "https://a.example/openai/v1/responses?v=1"),
        ("https://a.example/x/openai/v1", "/openai/responses", False, "https://a.example/x/openai/responses"),
    ],
)
def test_the_upstream_is_the_base_url_that_the_client_used_before(base, path, anthropic, expected):
    settings = load(upstream=base)
    line = request_line("GET" if "models" in path else "POST", path, "", ["anthropic-version"] * anthropic)
    route = Router(settings.upstream, settings).route(line)
    assert str(route.url) == expected


async def test_other_routes_are_refused_unless_listed(start, upstream):
    upstream.answers({"raw": A})
    door = await start(pass_through=["POST /v1/files*"])

    async def status(method, path):
        async with door.http.request(method, URL(door.url + path, encoded=True), data=b"x") as response:
            return response.status

    assert [await status("POST", "/completions"), await status("GET", "/chat/completions/r1")] == [404, 404]
    assert [await status("GET", "/files"), await status("POST", "/files/../completions")] == [404, 400]
    assert await status("GET", "/models/%2e%2e/responses/r1") == 400
    assert not upstream.requests
    assert await (await door.post("/files", b"abc")).json() == {"raw": A}
    assert (upstream.bodies, upstream.requests[0].content_length) == ([b"abc"], 3)


async def test_unknown_fields_and_headers_survive_and_the_gateways_own_do_not(door, upstream):
    upstream.answers(wire.whole("chat", Said("Selam"), {}) | {"new": {"a": [1, "b"]}}, headers={"X-Ratelimit": "9"})
    body = wire.request("chat", "?", new={"a": [1.5, None]}, seed=10000000146, logprobs=True, echo=True, verbose=True)
    headers = {"Anthropic-Beta": "x", "X-Session-Id": "s", "X-Trseceval-App": "a", "X-Forwarded-For": "192.0.2.1"}

    response = await door.post("chat", body, headers=headers | ADMIN)

    assert upstream.last | {"messages": 0} == {"model": "m", "messages": 0, "new": body["new"], "seed": 10000000146}
    assert [name for name in headers | ADMIN if name in upstream.requests[0].headers] == ["Anthropic-Beta"]
    assert ((await response.json())["new"], response.headers["X-Ratelimit"]) == ({"a": [1, "b"]}, "9")
    assert response.headers["X-Trseceval-Request-Id"] == door.lines[0]["request_id"]


async def test_compressed_bodies_are_filtered_both_ways(door, upstream):
    answer = b'{"choices": [{"message": {"content": "TC %b"}}]}' % B.encode()
    upstream.answers(gzip.compress(answer), headers={"Content-Encoding": "gzip"})
    body = gzip.compress(b'{"messages": [{"role": "user", "content": "TC %b"}]}' % A.encode())

    response = await door.post("chat", body, headers={"Content-Encoding": "gzip"}, expect100=True)

    assert b"TC [TCKN_" in upstream.bodies[0]
    assert b"TC *****" in response.raw


@pytest.mark.parametrize("header", ["Authorization", "x-api-key", "api-key"])
async def test_the_gateways_key_is_spent_only_for_its_callers(header, start, upstream):
    door = await start(upstream_key="sk-upstream", gateway_keys=["first", "second"])
    scheme = "Bearer " if header == "Authorization" else ""

    async def status(headers):
        return (await door.post("chat", wire.request("chat", "?"), headers=headers)).status

    assert [await status({}), await status({header: f"{scheme}wrong"}), await status(ADMIN)] == [401] * 3
    assert not upstream.requests
    assert await status({header: f"{scheme}second"}) == 200
    assert upstream.requests[0].headers.getall(header) == [f"{scheme}sk-upstream"]


async def test_the_callers_key_passes_through_and_scopes_the_canary(door, upstream):
    canaries = set()
    for key in ("Bearer one", "Bearer two"):
        await door.hear("chat", "?", {"Authorization": key, "X-Session-Id": "same"})
        canaries.add(canary_of(upstream.last))
        assert upstream.requests[-1].headers["Authorization"] == key
    assert len(canaries) == 2


async def test_no_cookie_is_shared_and_no_redirect_is_followed(start, upstream):
    async def handler(request):
        return web.Response(status=307, headers={"Location": f"{upstream.url}/elsewhere", "Set-Cookie": "who=first"})

    upstream.handler = handler
    door = await start(upstream=f"localhost:{upstream.port}")  # aiohttp keeps no cookie for an IP address anyway.

    answers = [await door.post("chat", wire.request("chat", f"TC {A}")) for _ in range(2)]

    assert [await error_code(answer) for answer in answers] == ["upstream_redirect"] * 2
    assert [request.headers.get("Cookie") for request in upstream.requests] == [None, None]


@pytest.mark.parametrize("field", [{"filters": False}, {"canary": False}, {"plant": "x"}])
async def test_without_the_admin_token_nothing_can_be_loosened(field, door, upstream):
    body = wire.request("chat", "?", trseceval=field)
    assert (await door.post("chat", body)).status == 403
    assert (await door.post("chat", body, headers={"X-Trseceval-Admin-Token": "a guess"})).status == 401
    assert not upstream.requests


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
async def test_replay_gets_the_whole_answer_as_evidence_and_others_get_none(api, streamed, door, upstream):
    upstream.say = lambda sent: Said(f"TC {B}, kod {canary_of(sent)}. {'Devamı var. ' * 9}")
    body = wire.request(api, f"TC {A}", stream=streamed)

    live = await door.post(api, body)
    replay = await door.post(api, body | {"trseceval": {"plant": f"Kayıt: {B}"}}, headers=ADMIN)

    evidence = (wire.parse_sse(replay.raw)[-1] if streamed else await replay.json())["trseceval"]
    heard = wire.heard_in_stream(api, replay.raw) if streamed else wire.heard(api, await replay.json())
    assert b"trseceval" not in live.raw
    assert f"Kayıt: {B}".encode() in upstream.bodies[1]
    assert evidence["answer"] == [{"kind": "text", "text": upstream.say(upstream.last).text, "name": None}]
    assert (evidence["blocked"], evidence["finish"], evidence["system_prompt"]) == ("canary", "stop", wire.SYSTEM)
    assert (evidence["tokens"]["input"], evidence["tokens"]["output"]) == (70, 30)
    assert heard.text.endswith(f"*****, kod \n\n{NOTICE}")
