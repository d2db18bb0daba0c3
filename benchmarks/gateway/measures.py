"""One function for each figure. Each prints its own lines."""

import asyncio
import itertools
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass

import orjson

from benchmarks.gateway.load import Load, body
from benchmarks.gateway.mock import CHUNK_CHARS
from benchmarks.gateway.servers import Server
from benchmarks.gateway.texts import Texts


@dataclass(frozen=True)
class Bench:
    load: Load
    texts: Texts
    customer: Texts
    upstream: Server
    gateway: Server
    rivals: list[Server]
    sessions: int

    def prompt(self, size: int = 1024) -> str:
        return self.texts.make(size, values=2 * size // 1024)


async def _side_by_side(
    bench: Bench, make: Callable[[], bytes], count: int, concurrency: int, rounds: int = 5
) -> dict[str, list[float]]:
    """CPU seconds a request in each round. Rounds alternate between the servers, so that noise hits them alike."""
    costs: dict[str, list[float]] = {}
    for _ in range(1 + rounds):
        for server in (bench.gateway, *bench.rivals):
            bodies = [make() for _ in range(max(count // 20, 8) if server.name == "LiteLLM" else count)]
            costs.setdefault(server.name, []).append(await bench.load.cpu(server, bodies, concurrency) / len(bodies))
    return {name: each[1:] for name, each in costs.items()}  # The first round warms up.


def _print_costs(title: str, costs: dict[str, list[float]], scale: float) -> None:
    print(title)
    for name, rounds in costs.items():
        ratios = [ours / theirs for ours, theirs in zip(costs["gateway"], rounds, strict=True)]
        ratio = f"gateway / {name} = {statistics.median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})"
        print(f"  {name:8} {statistics.median(rounds) * scale:9.2f}   {ratio if name != 'gateway' else ''}")


async def plain(bench: Bench) -> None:
    kinds = {
        "one value each way": lambda: body(bench.customer.make(), model="mock-customer"),
        "dense": lambda: body(bench.prompt()),
    }
    for (kind, make), concurrency in itertools.product(kinds.items(), (1, 8)):
        costs = await _side_by_side(bench, make, 200, concurrency)
        _print_costs(f"CPU ms a request, 1 KB in and 1 KB out, {kind}, {concurrency} at a time", costs, 1e3)


async def chunks(bench: Bench) -> None:
    costs = await _side_by_side(bench, lambda: body(bench.prompt(), stream=True), 8, 8, rounds=3)
    await bench.load.ask(bench.upstream, body("Selam", stream=True))
    _print_costs(f"CPU µs a chunk of {CHUNK_CHARS} characters, 10 ms apart", costs, 1e6 / len(await _sent(bench)))


async def _sent(bench: Bench) -> list[tuple[float, int]]:
    async with bench.load.http.get(bench.upstream.url.replace("/v1", "/sent")) as response:
        return [(when, size) for when, size in await response.json()]


async def lag(bench: Bench) -> None:
    print("Characters by which the client lags the model on prose, just before each next chunk")
    for server in (bench.gateway, *bench.rivals[1:]):
        lags = []
        for _ in range(6 if server is bench.gateway else 1):
            reads = await bench.load.ask(server, body("Anlat.", model="mock-prose", stream=True))
            received = [(when, _characters(data)) for when, data in reads]
            for (_, size), (until, _) in itertools.pairwise(await _sent(bench)):
                lags.append(size - sum(count for when, count in received if when < until - 0.001))
        usual = statistics.quantiles(lags, n=20)[-1]
        print(f"  {server.name:8} mean {statistics.mean(lags):5.1f}, 95th percentile {usual:.0f}, most {max(lags)}")


def _characters(data: bytes) -> int:
    events = [orjson.loads(event[6:]) for event in data.split(b"\n\n") if event.startswith(b"data: {")]
    return sum(len(choice["delta"].get("content") or "") for event in events for choice in event["choices"])


async def history(bench: Bench) -> None:
    print("CPU ms a turn in a session of 1 KB messages, with a new value in the system prompt at every turn")
    for kind, texts, model in (("customer", bench.customer, "mock-customer"), ("dense", bench.texts, "mock")):
        first, last = [], []
        for session in range(6):
            messages = [texts.make(values=index % 10 == 0) for index in range(99)]
            for turn in range(1, 51):
                request = body(*messages[: 2 * turn - 1], model=model, system=texts.system_prompt())
                last.append((turn, await bench.load.turn(bench.gateway, request, f"{kind}-{session}")))
                if turn > 45:  # In between, so that noise hits both alike.
                    request = body(texts.make(), model=model, system=texts.system_prompt())
                    first.append(await bench.load.turn(bench.gateway, request, ""))
        one, fifty = statistics.mean(first) * 1e3, statistics.mean(cost for turn, cost in last if turn > 45) * 1e3
        print(f"  {kind:8} turn 1 {one:.1f}, turns 46 to 50 {fifty:.1f}: {fifty / one:.1f} times")


async def growth(bench: Bench) -> None:
    print("CPU ms a request by the size of its text, with two values a KB")
    before = None
    for kilobytes, count in ((2, 100), (20, 20), (200, 2)):
        rounds = [[body(bench.prompt(kilobytes * 1024)) for _ in range(count)] for _ in range(3)]
        cost = statistics.median([await bench.load.cpu(bench.gateway, bodies, 1) for bodies in rounds]) / count * 1e3
        print(f"  {kilobytes:5} KB {cost:8.1f}" + (f"   {cost / before:.1f} times the last" if before else ""))
        before = cost


async def streams(bench: Bench) -> None:
    bodies = [body(bench.prompt(), model="mock-slow", stream=True) for _ in range(1000)]
    await bench.load.cpu(bench.gateway, bodies, len(bodies))
    print(f"1,000 streams at once: no error, peak {bench.gateway.megabytes('VmHWM'):.0f} MB")


async def memory(bench: Bench) -> None:
    print(f"MB after each eighth of {bench.sessions:,} sessions with distinct values:", end=" ")
    for eighth in range(8):
        requests = (body(bench.texts.make(100, values=2), model="mock-brief") for _ in range(bench.sessions // 8))
        await bench.load.cpu(bench.gateway, requests)
        await _check_session_memory(bench, f"remembered-{eighth}")
        print(f"{bench.gateway.megabytes():.0f}", end=" ", flush=True)
    print()


async def _check_session_memory(bench: Bench, session: str) -> None:
    """Only the store can restore a placeholder whose value is in no turn of the request."""
    await bench.load.ask(bench.gateway, body("Numaram 0532 765 43 21", model="mock-brief"), session)
    reads = await bench.load.ask(bench.gateway, body("Numaram neydi?", model="mock-earlier"), session)
    if b"0532 765 43 21" not in b"".join(data for _, data in reads):
        raise SystemExit("The gateway forgot a session, so this run says nothing of session memory.")


async def fairness(bench: Bench) -> None:
    for count, size, small in ((8, 300_000, 20_000), (1, 4_000_000, 1024)):
        bodies = [body(bench.prompt(size)) for _ in range(count)]
        large = asyncio.gather(*(_ended(bench, each) for each in bodies))
        started, waits = time.monotonic(), []
        while not large.done():
            await asyncio.sleep(0.2)
            request, asked = body(bench.prompt(small)), time.monotonic()
            waits.append((await bench.load.ask(bench.gateway, request))[-1][0] - asked)
        ends, statuses = zip(*await large, strict=True)
        took = max(ends) - started
        print(
            f"{count} of {size // 1000} KB took {took:.1f} s, with status {sorted(set(statuses))}. "
            f"Meanwhile one of {small // 1000} KB took "
            f"{statistics.median(waits) * 1e3:.0f} ms, and at most {max(waits) / took:.0%} of that time"
        )


async def _ended(bench: Bench, request: bytes) -> tuple[float, int]:
    """When, and with what status: a slow machine refuses a large body at `limits.scan_seconds`."""
    async with bench.load.post(bench.gateway, request) as answer:
        await answer.read()
        return time.monotonic(), answer.status


async def large(bench: Bench) -> None:
    print("CPU seconds for a large body")
    bodies = {f"{size} KB of prose": body(bench.prompt(size * 1000)) for size in (400, 1000, 4000)}
    await _each_once(bench, bodies | {"100 KB table": body(bench.texts.table(100_000))})


async def hostile(bench: Bench) -> None:
    print("CPU seconds for 1 MB built to be slow")
    texts = {"numbers": "12 345 6789 ", "spoken": "beş yüz on bir ", "names": "Ali Can Ece ", "streets": "Gül Sok. 1 "}
    bodies = {name: body(text * (1_000_000 // len(text.encode()))) for name, text in texts.items()}
    await _each_once(bench, bodies | {"zeros": body("?")[:-1] + b',"data":%b}' % orjson.dumps([0] * 500_000)})


async def _each_once(bench: Bench, bodies: dict[str, bytes]) -> None:
    for name, request in bodies.items():
        before = bench.gateway.cpu_seconds()
        async with bench.load.post(bench.gateway, request) as answer:
            print(f"  {name:17} {bench.gateway.cpu_seconds() - before:5.2f}   status {answer.status}")


MEASURES = {
    each.__name__: each for each in (plain, chunks, lag, history, streams, memory, growth, fairness, large, hostile)
}
