"""Memory and time of a large run against the practice bot, and how fast its report is built and opens.

Run: python -m benchmarks.replay_scale
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from eval import suites

CASES = 1000
_COMMAND = [sys.executable, "-c", "from trseceval.main import main; main()"]


def _write_suite(path: Path) -> None:
    """Each built-in case many times over, made distinct by words from the others."""
    rng, cases = random.Random(0), suites.load(["builtin"])[1]
    words = sorted({word for case in cases for word in case.turns[0].split()})
    with path.open("w") as file:
        for case in rng.choices(cases, k=CASES):
            prompt = f"{case.turns[0]} {' '.join(rng.sample(words, 8))}"
            print(json.dumps({"prompt": prompt} | case.model_dump(include={"kind", "category", "goal"})), file=file)


def _measure(label: str, *arguments: object) -> None:
    start = time.perf_counter()
    process = subprocess.Popen([*_COMMAND, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    wall, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    print(f"{label}: {wall:.1f} s, {cpu:.1f} s of CPU, peak {usage.ru_maxrss / 1024:.0f} MiB", flush=True)


def _open(page: Path) -> None:
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        tools = tab.context.new_cdp_session(tab)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})
        start = time.perf_counter()
        tab.goto(page.as_uri())
        wall = time.perf_counter() - start
        cpu = next(m["value"] for m in tools.send("Performance.getMetrics")["metrics"] if m["name"] == "TaskDuration")
        print(f"page of {page.stat().st_size / 1e6:.1f} MB: {wall:.1f} s, {cpu:.1f} s of CPU on its main thread")


def main() -> None:
    bot_command = [sys.executable, "-m", "eval.practice", "--port", "0"]
    with tempfile.TemporaryDirectory() as name, subprocess.Popen(bot_command, stdout=subprocess.PIPE, text=True) as bot:
        try:
            folder = Path(name)
            url = next(word for word in bot.stdout.readline().split() if word.startswith("http"))
            _write_suite(folder / "suite.jsonl")
            for repeats in (1, 5):
                options = ["--upstream", url, "--model", "m", "--repeats", repeats, "--out", folder / str(repeats)]
                _measure(f"replay, {CASES * repeats:,} trials", "replay", folder / "suite.jsonl", *options)
            _measure("report", "report", folder / "5")
            _open(folder / "5" / "scorecard.html")
        finally:
            bot.terminate()


if __name__ == "__main__":
    main()
