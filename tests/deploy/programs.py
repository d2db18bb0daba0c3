"""Real gateways and a real Prometheus, as processes on free ports."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.conftest import program
from tests.deploy import boards

ADMIN_TOKEN = "the-admin-token-of-these-tests"
_PATIENCE = 120


def until(ready, what):
    deadline = time.monotonic() + _PATIENCE
    while not (result := ready()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def fetch(url, body=None, headers=()):
    parts = urlsplit(url)
    connection = HTTPConnection(parts.netloc, timeout=_PATIENCE)
    try:
        connection.request("GET" if body is None else "POST", parts.path, body, dict(headers))
        answer = connection.getresponse()
        return answer.status, answer.read().decode()
    finally:
        connection.close()


class Processes(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self._numbers = count()

    def start(self, *command, **variables):
        """Each gets a folder of its own, and none of the developer's settings."""
        folder = self._folder / str(next(self._numbers))
        folder.mkdir()
        path = os.pathsep.join((str(Path(sys.executable).parent), os.environ["PATH"]))
        env = {"PATH": path, "HOME": str(folder), "TMPDIR": str(folder), "LANG": "C.UTF-8"}
        env["PYTHONPATH"] = str(Path(__file__).parents[2])
        with (folder / "output").open("wb") as output:
            process = subprocess.Popen(
                command, cwd=folder, env=env | variables, stdout=output, stderr=output, start_new_session=True
            )
        self.callback(_end, process)
        return Started(process, folder)


def _end(process):
    if process.poll() is None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


class Started:
    def __init__(self, process, folder):
        self.process = process
        self.folder = folder

    @property
    def output(self):
        return (self.folder / "output").read_text(errors="replace")

    def says(self, pattern):
        def found():
            ended = self.process.poll() is not None
            match = re.search(pattern, self.output)
            assert match or not ended, self.output
            return match

        return until(found, pattern)[1]

    def finished(self):
        assert self.process.wait(_PATIENCE) == 0, self.output
        return self.output


class Gateway:
    def __init__(self, processes, upstream, *flags, patch=""):
        """`patch` is Python that runs before the command line does."""
        main = f"{patch}\nfrom trseceval.main import main\nmain()"
        ports = ("--port", "0", "--admin-port", "0")
        command = (sys.executable, "-c", main, "serve", "--upstream", upstream, *ports, *map(str, flags))
        self._started = processes.start(*command, TRSECEVAL_ADMIN_TOKEN=ADMIN_TOKEN)

    @property
    def url(self):
        return self._started.says(r"Gateway +(\S+) ")

    @property
    def metrics_url(self):
        return self._started.says(r"Metrics +(\S+)\n")

    def exposition(self):
        return fetch(self.metrics_url)[1]

    def counted(self, name, **labels):
        families = text_string_to_metric_families(self.exposition())
        samples = (sample for family in families for sample in family.samples if sample.name == f"trseceval_{name}")
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())

    def post(self, path, body, headers=()):
        return fetch(self.url + path, json.dumps(body), {"Content-Type": "application/json", **dict(headers)})


class Prometheus:
    def __init__(self, processes, folder, jobs):
        self._targets = sum(map(len, jobs.values()))
        scrapes = [
            {"job_name": job, "static_configs": [{"targets": [urlsplit(one.metrics_url).netloc for one in gateways]}]}
            for job, gateways in jobs.items()
        ]
        recording, alerts = boards.RULE_FILES
        # The rules as they are shipped, but for the ten minutes that a low recall must last.
        hurried = re.sub(r"(?s)(alert: TrsecevalRecallLow.*?for:) 10m", r"\1 1s", Path(alerts).read_text())
        (folder / "alerts.yml").write_text(hurried)
        config = {
            "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
            "rule_files": [recording, "alerts.yml"],
            "scrape_configs": scrapes,
        }
        (folder / "prometheus.yml").write_text(yaml.safe_dump(config))
        flags = (f"--config.file={folder / 'prometheus.yml'}", "--storage.tsdb.path=data")
        self._started = processes.start(program("prometheus"), *flags, "--web.listen-address=127.0.0.1:0")

    def api(self, path, **parameters):
        self._started.says("(Server is ready)")
        address = self._started.says(r'Listening on" .*address=([\d.:]+)')
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        status, text = fetch(f"http://{address}/api/v1/{path}", urlencode(parameters) or None, form)
        assert status == 200, text
        return json.loads(text)["data"]

    def values(self, query, at):
        """By label values, in the order of the labels' names."""
        rows = self.api("query", query=query, time=at)["result"]
        return {" ".join(v for _, v in sorted(row["metric"].items())): float(row["value"][1]) for row in rows}

    def scraped(self):
        """Wait until Prometheus holds all that has happened, and return a time at which it does."""
        fresh = f"count(timestamp(trseceval_uptime_seconds) > {time.time()})"

        def settled():
            at = round(time.time(), 3)
            if not self._all(fresh, at):
                return None
            # A scrape that began before `at` may yet end, or fail, and change what a query at that time returns.
            until(lambda: self._all(f"count(timestamp(up) > {at})", time.time()), "the scrapes under way")
            return at if self._all(fresh, at) else None

        return until(settled, "a scrape of every gateway")

    def _all(self, query, at):
        return self.values(query, at).get("") == self._targets
