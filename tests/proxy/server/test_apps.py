"""Several applications in one gateway, and reloading their settings."""

import asyncio
import json
import signal

import pytest

from proxy.errors import UserError
from proxy.settings import load
from tests.proxy import wire
from tests.proxy.conftest import ADMIN, Upstream, error_code, eventually
from tests.proxy.wire import A

BANK, CLINIC = ({"Authorization": f"Bearer {name}-key"} for name in ("bank", "clinic"))
SETTINGS = """
[apps.bank]
gateway_keys = ["bank-key"]
upstream_key = "cloud-key"
models = ["m"]

[apps.clinic]
gateway_keys = ["clinic-key"]
upstream = "{upstream}"
models = ["m", "local"]
pii.entities.TCKN = "count"
"""


async def test_a_bank_and_a_clinic_share_two_workers_and_nothing_else(serve, upstream, stack, tmp_path):
    own = await Upstream().start(stack)
    (tmp_path / "apps.toml").write_text(SETTINGS.format(upstream=own.url))
    _, door = await serve("--workers", "2", "--config", str(tmp_path / "apps.toml"))

    for key, other in [(BANK, "clinic"), (CLINIC, "bank")] * 5:
        await door.hear("responses", f"TC {A}", headers=key | {"X-Trseceval-App": other})

    assert [A.encode() in body for body in upstream.bodies + own.bodies] == [False] * 5 + [True] * 5
    assert {request.headers["Authorization"] for request in upstream.requests} == {"Bearer cloud-key"}
    assert not any("key" in value for request in own.requests for value in request.headers.values())
    assert [await door.metric("requests_total", app=app) for app in ("bank", "clinic")] == [5, 5]

    async def ask(headers, **more):
        response = await door.post("responses", wire.request("responses", "?", **more), headers=headers)
        return response.status if response.status == 200 else await error_code(response)

    assert [await ask(key, model="local") for key in (BANK, CLINIC)] == ["model_not_allowed", 200]
    assert [await ask(headers) for headers in ({}, {"Authorization": "Bearer cloud-key"})] == ["bad_key"] * 2
    assert await ask(BANK | {"x-api-key": "clinic-key"}) == "bad_key"
    # The clinic's upstream has given out r1 to r6, and the bank's r1 to r5.
    assert [await ask(BANK, previous_response_id="r6") for _ in range(4)] == ["unknown_conversation"] * 4
    assert [await ask(CLINIC, previous_response_id="r6") for _ in range(8)] == [200] * 8


async def test_a_header_chooses_among_apps_that_differ_only_in_name(start):
    door = await start(apps=["web", "mobile"])
    for name in ("web", "mobile", "unlisted"):
        await door.hear("chat", "?", headers={"X-Trseceval-App": name})
    assert [line["app"] for line in door.lines] == ["web", "mobile", "other"]


async def test_the_admin_token_opens_no_app_without_its_key(start):
    door = await start(apps={"bank": {"gateway_keys": ["bank-key"]}})
    response = await door.post("chat", wire.request("chat", "?"), headers=ADMIN | {"X-Trseceval-App": "bank"})
    assert await error_code(response) == "bad_key"


def test_an_app_takes_what_it_leaves_out_from_the_top_but_no_key_for_another_upstream():
    top = {"upstream": "a.example", "gateway_keys": ["t"], "upstream_key": "u", "pii": {"allow": ["Selin Aksoy"]}}
    near = {"gateway_keys": ["n"], "pii": {"embeddings": "pass"}}
    apps = load(**top, apps={"near": near, "far": {"gateway_keys": ["f"], "upstream": "b.example"}}).by_app()

    assert (apps["near"].pii.allow, apps["near"].pii.embeddings) == (["Selin Aksoy"], "pass")
    assert (apps["near"].upstream_key.get_secret_value(), apps["far"].upstream_key) == ("u", None)


@pytest.mark.parametrize(
    ("apps", "cause"),
    [
        ({"lax": {"mode": "observe"}}, "needs gateway_keys"),
        ({"a": {"gateway_keys": ["k"]}, "b": {"gateway_keys": ["k"], "mode": "observe"}}, "share a key"),
    ],
)
def test_no_header_may_choose_between_policies(apps, cause):
    with pytest.raises(UserError, match=cause):
        load(upstream="a.example", apps=apps)


@pytest.mark.parametrize("workers", ["1", "2"])
async def test_a_reload_under_load_drops_nothing_and_a_bad_file_changes_nothing(workers, serve, upstream, tmp_path):
    file, heard, done = tmp_path / "settings.toml", [], asyncio.Event()
    file.write_text('mode = "observe"')
    upstream.pause = 0.002
    process, door = await serve("--workers", workers, "--config", str(file))

    async def talk():
        while not done.is_set() and len(heard) < 5000:
            heard.append((await door.hear("chat", "?", stream=True)).text)

    async def reload(settings):
        file.write_text(settings)
        process.send_signal(signal.SIGHUP)
        return (await process.stderr.readline()).decode()

    async def modes():
        answers = [await door.post("chat", wire.request("chat", "?")) for _ in range(10)]
        ids = {answer.headers["X-Trseceval-Request-Id"] for answer in answers}
        lines = map(json.loads, (tmp_path / "log").read_text().splitlines())
        return {line["mode"] for line in lines if line["request_id"] in ids}

    talking = asyncio.gather(*(talk() for _ in range(4)))
    await eventually(lambda: heard)
    assert "reloaded the settings" in await reload('mode = "enforce"')
    assert await modes() == {"enforce"}
    for bad, cause in [("mode = ", "settings.toml"), ('mode = "observe"\nupstream_ca = "absent.pem"', "PEM")]:
        said = await reload(bad)
        assert "nothing changed" in said
        assert cause in said
        assert await modes() == {"enforce"}
    done.set()
    await talking

    assert set(heard) == {"Merhaba!"}
