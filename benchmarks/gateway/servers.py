"""Starting the contestants on loopback, and reading their CPU time and memory."""

import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

_LITELLM_PATTERNS = {
    "tckn": r"\b[1-9]\d{10}\b",
    "iban": r"\bTR\d{2}(?: ?\d{4}){5} ?\d{2}\b",
    "phone": r"\b0? ?5\d{2} ?\d{3} ?\d{2} ?\d{2}\b",
}
_LITELLM_OFFLINE = {"LITELLM_MODE": "PRODUCTION", "LITELLM_LOG": "ERROR", "DO_NOT_TRACK": "1"} | {
    f"LITELLM_LOCAL_{download}": "True"
    for download in ("MODEL_COST_MAP", "ANTHROPIC_BETA_HEADERS", "AUTOROUTER_PRESETS", "BLOG_POSTS", "POLICY_TEMPLATES")
}


@dataclass(frozen=True)
class Server:
    name: str
    pid: int
    url: str

    def cpu_seconds(self) -> float:
        # The clock that `clock_getcpuclockid` gives. /proc counts in hundredths of a second, which needs long runs.
        return time.clock_gettime(~self.pid << 3 | 2)

    def megabytes(self, kind: str = "VmRSS") -> float:
        return int(Path(f"/proc/{self.pid}/status").read_text().partition(f"{kind}:")[2].split()[0]) / 1024


def mock(prose: Path | None) -> AbstractContextManager[Server]:
    return _running("mock", [sys.executable, "-m", "benchmarks.gateway.mock", "PORT", *([str(prose)] if prose else [])])


def floor(upstream: Server) -> AbstractContextManager[Server]:
    return _running("floor", [sys.executable, "-m", "benchmarks.gateway.floor", "PORT", upstream.url])


def gateway(upstream: Server, folder: Path) -> AbstractContextManager[Server]:
    command = [str(Path(sys.executable).with_name("trseceval")), "serve", "--upstream", upstream.url]
    return _running("gateway", [*command, "--port", "PORT", "--admin-port", "0"], {"TRSECEVAL_STATE_DIR": str(folder)})


def litellm(program: str, upstream: Server, folder: Path) -> AbstractContextManager[Server]:
    patterns = [
        {"pattern_type": "regex", "name": name, "pattern": pattern, "action": "MASK"}
        for name, pattern in _LITELLM_PATTERNS.items()
    ]
    guard = {"guardrail": "litellm_content_filter", "mode": ["pre_call", "post_call"], "default_on": True}
    config = {
        "model_list": [
            {
                "model_name": name,
                "litellm_params": {"model": f"openai/{name}", "api_base": upstream.url, "api_key": "k"},
            }
            for name in ("mock", "mock-prose", "mock-customer")
        ],
        "guardrails": [{"guardrail_name": "pii", "litellm_params": {**guard, "patterns": patterns}}],
        "general_settings": {"master_key": "sk-benchmark"},
    }
    (folder / "litellm.yaml").write_text(json.dumps(config))
    command = [program, "--config", str(folder / "litellm.yaml"), "--host", "127.0.0.1", "--port", "PORT"]
    return _running("LiteLLM", command, _LITELLM_OFFLINE)


@contextmanager
def _running(name: str, command: Sequence[str], variables: dict[str, str] | None = None) -> Iterator[Server]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    arguments = [str(port) if word == "PORT" else word for word in command]
    environment = {key: value for key, value in os.environ.items() if not key.startswith("TRSECEVAL_")}
    process = subprocess.Popen(
        arguments, env=environment | (variables or {}), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    try:
        _wait_for(port, process, name)
        yield Server(name, process.pid, f"http://127.0.0.1:{port}/v1")
    finally:
        process.kill()
        process.wait()


def _wait_for(port: int, process: subprocess.Popen[bytes], name: str) -> None:
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.1)
    raise SystemExit(f"{name} did not start: {process.args!r}")
