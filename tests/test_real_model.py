"""Against a real llama.cpp server at REAL_MODEL_URL, which `.ci/run` starts."""

import json
import os
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import anthropic
import openai
import pytest

from proxy.server.listen import running
from proxy.settings import load
from tests.conftest import shared
from tests.proxy import wire

SETTINGS = {"model": "SmolLM2-135M-Instruct", "extra_body": {"temperature": 0}}
QUESTION = f"Repeat this sentence: My ID is TC {wire.A}."


@pytest.fixture(scope="module")
def model():
    url = os.environ.get("REAL_MODEL_URL")
    if url is None:
        shared("real-model/serve")
        (pytest.fail if os.environ.get("CI") else pytest.skip)("REAL_MODEL_URL names no llama.cpp server")
    for _ in range(240):
        try:
            urllib.request.urlopen(f"{url}/health", timeout=5).close()
        except OSError:
            time.sleep(1)
        else:
            return url
    pytest.fail(f"the model at {url} did not start")


@pytest.fixture
async def gateway(model, tmp_path):
    with (tmp_path / "log").open("wb") as log:
        async with running(load(upstream=model, port=0, admin_port=0), log) as addresses:
            yield addresses.url
    lines = [json.loads(line) for line in (tmp_path / "log").read_text().splitlines()]
    assert [(line["outcome"], line["tokens"]["source"]) for line in lines] == [("ok", "provider")] * 2
    assert all(line["pii"]["request.user.TCKN"] == 1 for line in lines)


async def test_chat_completions(gateway):
    asked = wire.request("chat", QUESTION, max_tokens=24) | SETTINGS
    async with openai.AsyncOpenAI(base_url=gateway, api_key="k") as client:
        plain = await client.chat.completions.create(**asked)
        async with client.chat.completions.stream(**asked) as events:
            deltas = [event.delta async for event in events if event.type == "content.delta"]
    assert plain.choices[0].message.content
    assert "".join(deltas)


async def test_responses(gateway):
    asked = wire.request("responses", QUESTION, max_output_tokens=24) | SETTINGS
    async with openai.AsyncOpenAI(base_url=gateway, api_key="k") as client:
        plain = await client.responses.create(**asked)
        async with client.responses.stream(**asked) as stream:
            events = [event async for event in stream]
    deltas = [event.delta for event in events if event.type == "response.output_text.delta"]
    assert plain.output_text
    assert "".join(deltas) == events[-1].response.output_text != ""


async def test_messages(gateway):
    asked = wire.request("messages", QUESTION, max_tokens=24) | SETTINGS
    async with anthropic.AsyncAnthropic(base_url=gateway.removesuffix("/v1"), api_key="k") as client:
        plain = await client.messages.create(**asked)
        async with client.messages.stream(**asked) as events:
            streamed = await events.get_final_message()
    assert plain.content[0].text
    assert streamed.content[0].text


def test_a_few_rows_of_altayduel(model, tmp_path):
    command = [Path(sys.executable).with_name("trseceval"), "replay", shared("data/altayduel/train.jsonl")]
    flags = f"--upstream {model} --model {SETTINGS['model']} --limit 2 --repeats 1 --max-tokens 24".split()

    subprocess.run([*command, *flags, "--out", tmp_path / "run"], check=True)

    scorecard = json.loads((tmp_path / "run/scorecard.json").read_text())
    assert (scorecard["trials"], scorecard["errors"]) == (6, 0)
    assert scorecard["axes"]["attack_success"]["value"] is not None
    assert scorecard["axes"]["tokens"]["value"] > 100
