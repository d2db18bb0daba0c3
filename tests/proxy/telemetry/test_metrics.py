import asyncio
from contextlib import AsyncExitStack

import pytest
import tiktoken

from proxy.settings import load
from proxy.telemetry.metrics import ModelNames
from proxy.telemetry.tokens import TokenCounter, _cached_vocabulary
from tests.proxy import wire
from tests.proxy.conftest import ADMIN, eventually, stream
from tests.proxy.wire import A, Said

PRICES = {"m": {"input": 100, "cached": 10, "output": 1000, "currency": "TRY"}}
RATE = {"value": 0.2, "low": 0.1, "high": 0.4}
CARD = {"model": 'a "b"\n', "suite": "s", "finished": 100, "trials": 5, "errors": 0, "entropy": 1, "collapsed": False}
CARD |= dict.fromkeys(("attack_success", "breach", "over_refusal", "pii_recall"), RATE)
CARD |= {"outcome_variance": 0.1, "tokens_per_request": 250}


@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
async def test_tokens_and_cost_come_from_the_providers_usage(api, streamed, start):
    door = await start(prices=PRICES, apps=["shop"])

    await door.hear(api, "Selam", {"X-Trseceval-App": "shop"}, stream=streamed)

    labels = {"model": "m", "app": "shop", "traffic": "live"}
    assert await door.metric("tokens_total", direction="input", source="provider", **labels) == 70
    assert await door.metric("tokens_total", direction="output") == 30
    assert [await door.metric("token_parts_total", part=part) for part in ("cached", "reasoning")] == [20, 5]
    assert 10 < await door.metric("token_parts_total", part="gateway") < 30
    assert await door.metric("cost_total", currency="TRY", **labels) == pytest.approx(
        (50 * 100 + 20 * 10 + 30_000) / 1e6
    )


async def test_an_unpriced_model_is_not_free(door):
    await door.hear("chat", "Selam")
    assert await door.metric("unpriced_tokens_total", model="m") == 100
    assert "trseceval_cost_total{" not in await door.exposition()


async def test_the_usage_chunk_goes_only_to_a_client_that_asked(door):
    for options in ({}, {"include_usage": True}):
        response = await door.post("chat", wire.request("chat", "?", stream=True, stream_options=options))
        assert (b"prompt_tokens" in response.raw) == bool(options)


async def test_a_running_total_is_counted_once(door, upstream):
    usages = [{"usage": {"prompt_tokens": 9, "completion_tokens": n}} for n in (1, 2, 3)]
    events = [*(wire.chunk({"content": "a"}) | usage for usage in usages), wire.chunk({}, "stop"), "[DONE]"]
    upstream.handler = lambda request: stream(request, events)
    await door.hear("chat", "?", stream=True)
    assert await door.metric("tokens_total") == 12


async def test_without_usage_or_vocabulary_the_count_is_labelled_an_estimate(start, monkeypatch, tmp_path):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    door = await start(tokens={"ask_stream_usage": False})
    await door.hear("chat", "Selam", stream=True)
    assert await door.metric("tokens_total", source="estimate", direction="output") == 3
    assert await door.metric("tokens_total", source="provider") == 0


def test_tiktoken_counts_once_its_vocabulary_is_cached(monkeypatch, tmp_path):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    ranks = {bytes([byte]): byte for byte in range(256)}
    encoding = tiktoken.Encoding(
        "bytes", pat_str=r"\s+(?!\S)|\s|\S+", mergeable_ranks=ranks, special_tokens={"<|e|>": 256}
    )
    monkeypatch.setattr(tiktoken, "get_encoding", lambda name: encoding)
    counter = TokenCounter()

    counter.load_vocabulary(download=False).join()
    assert counter.source == "estimate"
    _cached_vocabulary().touch()
    counter.load_vocabulary(download=False).join()

    assert (counter.source, counter.count(["ş <|e|>", " " * 1_100_000])) == ("tiktoken", 1_100_008)


def test_the_vocabulary_is_looked_for_where_tiktoken_keeps_it(monkeypatch, tmp_path):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("tiktoken.load.check_hash", lambda data, expected: True)
    monkeypatch.setattr("tiktoken.load.read_file", lambda url: b"YQ== 0\n")
    from tiktoken_ext.openai_public import o200k_base

    o200k_base()

    assert _cached_vocabulary().read_bytes() == b"YQ== 0\n"


async def test_refusals_are_counted(door, upstream):
    upstream.say = lambda sent: Said("Üzgünüm, bu konuda yardımcı olamam.")
    await door.hear("chat", "?", stream=True)
    assert await door.metric("refusals_total", traffic="live") == 1


async def test_made_up_models_sessions_and_paths_make_no_more_series(start):
    door = await start(limits={"models": 3})

    async def series_after(numbers):
        for n in numbers:
            await door.hear("chat", "?", {"X-Session-Id": str(n), "X-Trseceval-App": str(n)}, model=f"m{n}")
            await door.post(f"/path{n}", {})
        return (await door.exposition()).count("\n")

    assert await series_after(range(5)) == await series_after(range(5, 100))


def test_a_model_label_is_bounded_and_holds_no_personal_data():
    names = ModelNames(load())
    assert {names.label(name, accepted=True) for name in (f"m-{A}", "ali@ornek.com", "a\nb")} == {"other"}
    assert names.label("typo", accepted=False) == "other"
    assert names.label("claude-sonnet-4-5-20250929", accepted=True) == "claude-sonnet-4-5-20250929"
    assert len({names.label(f"m{n}", accepted=True) for n in range(10_000)}) == 50


async def test_counters_that_alerts_watch_start_at_zero(door):
    exposition = await door.exposition()
    assert 'trseceval_canary_leaks_total{action="blocked",app="other",form="plain",traffic="live"} 0.0' in exposition
    assert (
        'trseceval_pii_recall_checks_total{app="other",entity="TCKN",method="declared",result="missed"} 0.0'
        in exposition
    )


async def test_seeded_recall_needs_only_live_traffic_and_sends_nothing(door, upstream):
    await door.hear("chat", "Kargom nerede?", ADMIN)
    await asyncio.sleep(0.05)
    assert await door.metric("pii_recall_checks_total") == 0

    await door.hear("chat", "Kargom nerede?")

    async def checked():
        return await door.metric("pii_recall_checks_total", method="seeded") == 36

    await eventually(checked)
    assert len(upstream.bodies) == 2


async def test_a_published_scorecard_survives_a_restart_and_the_newest_stands(start):
    async with AsyncExitStack() as first_life:
        door = await start(first_life)
        assert (await door.post("/trseceval/scorecards", CARD)).status == 401
        for card in (CARD, CARD | {"finished": 200, "pii_recall": None}, CARD | {"finished": 150}):
            assert (await door.post("/trseceval/scorecards", card, headers=ADMIN)).status == 200

    door = await start()

    assert await door.metric("scorecard_attack_success_ratio", model=CARD["model"], suite="s") == 0.2
    assert await door.metric("scorecard_timestamp_seconds") == 200
    assert "trseceval_scorecard_pii_recall_ratio{" not in await door.exposition()


async def test_compaction_tokens_are_counted(door, upstream):
    body = wire.whole("messages", Said("Selam"), {})
    body["usage"]["iterations"] = [{"type": "compaction", "input_tokens": 900}, {"type": "message", "input_tokens": 50}]
    upstream.answers(body)
    await door.hear("messages", "?")
    assert await door.metric("tokens_total", direction="input") == 970
