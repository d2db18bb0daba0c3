"""Scores and times the recognizers beside Presidio's Turkish set-up and, where it can be imported, kvkk.

    python benchmarks/recognizers.py [--public DIR] [--only accuracy|speed|stress]

Names and addresses have their own benchmark, `names.py`.
"""

import argparse
import gc
import itertools
import json
import random
import statistics
import time
import tracemalloc
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from recognizers_rivals import Tool, rivals

from recognizers_tr import ENTITIES, SPECIAL, Known, Scanner, find, synthetic
from trseceval import labelled

OURS = "recognizers_tr"
DATA = Path(__file__).parent / "data"
WORDS = ("PERSON", "ADDRESS")
IN_BOTH = ("TCKN", "IBAN", "CARD", "PHONE", "PLATE", "EMAIL")
"""Presidio has a recognizer for these."""
HOSTILE = {
    "digits": "1234567890",
    "spaced digits": "5 3 2 0 ",
    "grouped digits": "532 123 45 67 0 ",
    "spaces": " ",
    "`@`": "@",
    "`a@`": "a@",
    "capitalised words": "Ali Kaya Zorba Mahallesi ",
    "table cells": "Zorba;Kaya;5321234567\n",
    "door labels": "daire 1 no 2 ",
    "number words": "beş yüz otuz iki ",
    "announced numbers": "kart kod şifre 12/28 417 ",
    "health terms": "başım ağrı kanser ",
    "invisible characters": "1\u200b\u200b",
}


def ours(text: str) -> list[tuple[int, int]]:
    return [(finding.start, finding.end) for finding in find(text) if finding.entity not in SPECIAL]


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part}/{whole})" if whole else "not measured"


def table(title: str, header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    header = list(header)
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)


def covered(spans: list[tuple[int, int]], start: int, end: int) -> bool:
    """One finding covers the whole value, whichever entity it is called."""
    return any(left <= start and end <= right for left, right in spans)


def json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def score(tool: Tool, rows: list[dict]) -> Callable[[str], str]:
    hits, totals = Counter(), Counter()
    for row in rows:
        spans = tool(row["text"])
        if row["form"] == "negative":
            totals["negative"] += 1
            hits["negative"] += bool(spans)
        for span in row["spans"]:
            for group in [span["entity"]] + ([row["form"]] if span["entity"] in IN_BOTH else []):
                totals[group] += 1
                hits[group] += covered(spans, span["start"], span["end"])
    return lambda group: share(hits[group], totals[group])


def report_set(tools: dict[str, Tool]) -> None:
    rows = json_lines(DATA / "pii-test.jsonl")
    scores = {name: score(tool, rows) for name, tool in tools.items()}
    groups = {"plain": "The six, plain", "hard": "The six, hard", "negative": "Negative rows touched"}
    groups |= {entity: entity for entity in (*IN_BOTH, "VKN", "PASSPORT", *WORDS)}
    lines = ([title, *(of(group) for of in scores.values())] for group, title in groups.items())
    table(f"pii-test.jsonl: {len(rows)} rows", ("Measure", *tools), lines)


def report_blind(name: str) -> None:
    """Totals only. A row of the kind `not_CVV` looks like a CVV, and counts if anything but a name is found in it."""
    path, scanner = DATA / "blind" / name, Scanner()
    kinds, messages = {row["text"]: row["kind"] for row in json_lines(path)}, labelled.read(path).messages
    found = {each.line: scanner.find(each.text, question=each.question) for each in messages}
    recall = labelled.score(messages, set(ENTITIES) - set(WORDS), lambda each: found[each.line]).recall
    touched = defaultdict(list)
    for each in messages:
        if not each.labels:
            is_touched = any(finding.entity not in WORDS for finding in found[each.line])
            touched[kinds[each.text].removeprefix("not_")].append(is_touched)
            touched[labelled.ALL].append(is_touched)
    rows = ((e, each, share(sum(touched[e]), len(touched[e]))) for e, each in recall.items() if each.total)
    table(f"blind/{name}", ("Entity", "Found", "Look-alikes touched"), rows)


def report_public(folder: Path) -> None:
    # The other half of the reviews was read while the rules were written.
    reviews = json_lines(folder / "supplement-reviews/reviews.jsonl")[1::2]
    corpora = {
        "supplement-reviews": [row["text"] for row in reviews],
        "hotel-reviews": [row["text"] for row in json_lines(folder / "hotel-reviews/sentences.jsonl")],
        "ud-turkish-boun": prose(folder)["BOUN prose"],
        "model-answers": [row["response_text"] for row in json_lines(folder / "model-answers/answers.jsonl")],
    }
    fired = {name: [{f.entity for f in find(text)} - set(WORDS) for text in texts] for name, texts in corpora.items()}
    rows = (
        (
            name,
            *(
                share(sum(map(bool, part)), len(each))
                for part in ([f - SPECIAL for f in each], [f & SPECIAL for f in each])
            ),
        )
        for name, each in fired.items()
    )
    table("Real text", ("Texts", "With an identifier or secret", "With a special category"), rows)
    health = defaultdict(list)
    for review, entities in zip(reviews, fired["supplement-reviews"], strict=True):
        health["name a disease" if review["diseases"] else "name none"].append("HEALTH" in entities)
    table(
        "Supplement reviews", ("Reviews that", "With HEALTH"), ((n, share(sum(h), len(h))) for n, h in health.items())
    )


def prose(folder: Path) -> dict[str, list[str]]:
    rows = json_lines(folder / "model-answers/answers.jsonl")
    return {
        "model answers": [line for row in rows for line in row["response_text"].splitlines() if 20 < len(line) < 300],
        "BOUN prose": (folder / "ud-turkish-boun/dev.txt").read_text(encoding="utf-8").splitlines(),
        "hotel reviews": [row["text"] for row in json_lines(folder / "hotel-reviews/sentences.jsonl")],
        "supplement reviews": [row["text"][:300] for row in json_lines(folder / "supplement-reviews/reviews.jsonl")],
    }


def pages(sentences: list[str], count: int) -> list[str]:
    """Different texts of 1 KB, each with one or two values."""
    rng, texts = random.Random(0), []
    for _ in range(count):
        parts = [
            synthetic.sentence(rng, rng.choice(synthetic.ENTITIES), hard=False).text for _ in range(rng.randint(1, 2))
        ]
        while len(" ".join(parts).encode()) < 1000:
            parts.insert(rng.randint(0, len(parts)), rng.choice(sentences))
        texts.append(" ".join(parts))
    return texts


def cpu(work: Callable[[str], object], texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        work(text)
    return time.process_time() - start


def report_speed(corpus: str, texts: list[str], tools: dict[str, Tool]) -> None:
    size = sum(len(text.encode()) for text in texts) / 1024
    scanner, known, rng = Scanner(), Known(), random.Random(1)
    for _ in range(500):
        for entity, value in synthetic.record(rng).items():
            known.add(entity, value)
    tools = {**tools, f"{OURS}, {len(known):,} known values": lambda text: scanner.find(text, known)}
    # The tools take turns on small batches, so that a busy moment does not fall on one of them.
    batches = [texts[index : index + 10] for index in range(0, len(texts), 10)]
    times = defaultdict(list)
    for _, (index, batch), (name, tool) in itertools.product(range(5), enumerate(batches), tools.items()):
        times[name, index].append(cpu(tool, batch))
    cost = {name: sum(min(times[name, index]) for index in range(len(batches))) / size * 1e6 for name in tools}
    rows = ((name, f"{each:.0f}", f"{each / cost[OURS]:.2f}") for name, each in cost.items())
    table(f"CPU on {corpus}, best of 5", ("Tool", "µs a KB", "Ratio"), rows)


def report_streams(corpus: str, sentences: list[str]) -> None:
    rows = [stream_cost(corpus, [" ".join(sentences)[:30_000]])]
    table("A stream, in chunks of 4 to 16 characters", ("Text", "µs a chunk", "Mean characters held"), rows)


def stream_cost(name: str, texts: list[str]) -> tuple[str, str, str]:
    rng, scanner, held, spent = random.Random(2), Scanner(), [], 0.0
    for text in texts:
        chunks, position = [], 0
        while position < len(text):
            chunks.append(text[position : (position := position + rng.randint(4, 16))])
        spent += min(cpu(scanner.stream().feed, chunks) for _ in range(3))
        stream, waiting = scanner.stream(), 0
        for chunk in chunks:
            waiting += len(chunk) - sum(len(piece) for piece, _ in stream.feed(chunk))
            held.append(waiting)
    return name, f"{spent / len(held) * 1e6:.1f}", f"{statistics.mean(held):.1f}"


def report_stress() -> None:
    def row(name: str, unit: str) -> tuple[str, ...]:
        small, large = (
            min(cpu(find, [unit * (size // len(unit.encode()))]) for _ in range(3)) for size in (10**5, 10**6)
        )
        return name, f"{small:.2f}", f"{large:.2f}", f"{large / small:.1f}"

    table(
        "Hostile text, best of 3",
        ("Text", "s for 100 KB", "s for 1 MB", "Ratio"),
        (row(*item) for item in HOSTILE.items()),
    )
    table("Memory kept after scanning distinct values", ("Values", "KB"), memory())


def memory() -> Iterator[tuple[str, int]]:
    rng = random.Random(3)
    tracemalloc.start()
    for count in range(1, 100_001):
        find(synthetic.sentence(rng, ENTITIES[count % len(ENTITIES)], hard=False).text)
        if count in (1_000, 10_000, 100_000):
            gc.collect()  # Empties the interpreter's free lists.
            yield f"{count:,}", tracemalloc.get_traced_memory()[0] // 1024
    tracemalloc.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--public", type=Path, help="the folder of the public data that docs/recognizers.md names")
    parser.add_argument(
        "--only", choices=("accuracy", "speed", "stress"), help="stress takes minutes, and runs only so"
    )
    arguments = parser.parse_args()
    if arguments.public and not arguments.public.exists():
        parser.error(f"{arguments.public} does not exist")
    if arguments.only == "stress":
        return report_stress()
    tools = {OURS: ours, **rivals()}
    if arguments.only != "speed":
        if arguments.public:
            report_public(arguments.public)
        report_blind("entities.jsonl")
        report_blind("special.jsonl")
        report_set(tools)
    if arguments.only != "accuracy":
        messages = [row["text"] for row in json_lines(DATA / "pii-test.jsonl")]
        for corpus, sentences in (prose(arguments.public) if arguments.public else {}).items():
            report_speed(corpus, pages(sentences, 100), tools)
            report_streams(corpus, sentences)
        report_speed("the test set's messages", messages[::3], tools)


if __name__ == "__main__":
    main()
