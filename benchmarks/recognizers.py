"""Scores and times the recognizers beside Presidio's Turkish set-up and, where it can be imported, kvkk.

    python benchmarks/recognizers.py [SET.jsonl] [--public DIR] [--stress]

A row of the set has `text`, `form` (plain, hard or negative) and `spans` of `start`, `end` and `entity`.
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

from recognizers_tr import ENTITIES, Known, Scanner, find, synthetic

OURS = "recognizers_tr"
WORDS = ("PERSON", "ADDRESS")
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
    "invisible characters": "1\u200b\u200b",
}


def ours(text: str) -> list[tuple[int, int]]:
    return [(finding.start, finding.end) for finding in find(text)]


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


def score(tool: Tool, rows: list[dict]) -> Callable[[str], str]:
    hits, totals = Counter(), Counter()
    for row in rows:
        spans = tool(row["text"])
        if row["form"] == "negative":
            totals["negative"] += 1
            hits["negative"] += bool(spans)
        for span in row["spans"]:
            for group in [span["entity"]] + ([] if span["entity"] in WORDS else [row["form"]]):
                totals[group] += 1
                hits[group] += covered(spans, span["start"], span["end"])
    return lambda group: share(hits[group], totals[group])


def report_set(path: Path, tools: dict[str, Tool]) -> None:
    rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]
    scores = {name: score(tool, rows) for name, tool in tools.items()}
    groups = ("plain", "hard", *WORDS, "negative")
    header = ("Tool", "Plain forms", "Hard forms", *WORDS, "Negative rows touched")
    table(f"{path.name}: {len(rows)} rows", header, ([name, *map(of, groups)] for name, of in scores.items()))
    table(
        "Recall by entity",
        ("Entity", *tools),
        ([entity, *(of(entity) for of in scores.values())] for entity in ENTITIES),
    )


def wiki_sentences(path: Path) -> Iterator[tuple[str, list[tuple[int, int]]]]:
    """Each sentence with its names. A name ends before its suffix, as a finding does."""
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        text, names = "", []
        for line in block.splitlines():
            word, tag = line.rsplit("\t", 1)
            text += "" if not text or word in ",.;:!?)" or text.endswith("(") else " "
            end = len(text) + len(word.replace("’", "'").partition("'")[0])
            if tag == "B-PERSON" or (tag == "I-PERSON" and not names):
                names.append((len(text), end))
            elif tag == "I-PERSON":
                names[-1] = (names[-1][0], end)
            text += word
        yield text, names


def report_public(folder: Path) -> None:
    fired = [{finding.entity for finding in find(sentence)} for sentence in prose(folder)["BOUN prose"]]
    rows = [
        ("BOUN sentences with a structured finding", share(sum(bool(f - set(WORDS)) for f in fired), len(fired))),
        *((f"BOUN sentences with {entity}", share(sum(entity in f for f in fired), len(fired))) for entity in WORDS),
    ]
    recalled, full, correct = [], [], []
    for text, names in wiki_sentences(folder / "turkish-wiki-ner/dev.conll"):
        spans = [(f.start, f.end) for f in find(text) if f.entity == "PERSON"]
        recalled += [covered(spans, *name) for name in names]
        full += [covered(spans, start, end) for start, end in names if " " in text[start:end]]
        correct += [any(start < right and left < end for start, end in names) for left, right in spans]
    lines = (folder / "university-addresses/addresses.jsonl").read_text(encoding="utf-8").splitlines()
    addresses = [address for line in lines if len(address := json.loads(line)["address"].strip(" .")) > 1]
    spans = [[(f.start, f.end) for f in find(address) if f.entity == "ADDRESS"] for address in addresses]
    outcomes = {
        "Wiki names covered whole": recalled,
        "Wiki names of two or more words covered whole": full,
        "PERSON findings that overlap a wiki name": correct,
        "University addresses with an ADDRESS finding": [bool(found) for found in spans],
        "University addresses covered whole": [covered(s, 0, len(a)) for s, a in zip(spans, addresses, strict=True)],
    }
    rows += [(name, share(sum(results), len(results))) for name, results in outcomes.items()]
    table("Public data", ("Measure", "Result"), rows)


def prose(folder: Path) -> dict[str, list[str]]:
    rows = map(json.loads, (folder / "model-answers/answers.jsonl").read_text(encoding="utf-8").splitlines())
    return {
        "model answers": [line for row in rows for line in row["response_text"].splitlines() if 20 < len(line) < 300],
        "BOUN prose": (folder / "ud-turkish-boun/dev.txt").read_text(encoding="utf-8").splitlines(),
    }


def pages(sentences: list[str], count: int) -> list[str]:
    """Different texts of 1 KB, each with one or two values."""
    rng, texts = random.Random(0), []
    for _ in range(count):
        parts = [synthetic.sentence(rng, rng.choice(ENTITIES), hard=False).text for _ in range(rng.randint(1, 2))]
        while len(" ".join(parts).encode()) < 1000:
            parts.insert(rng.randint(0, len(parts)), rng.choice(sentences))
        texts.append(" ".join(parts))
    return texts


def cpu(work: Callable[[str], object], texts: list[str]) -> float:
    start = time.process_time()
    for text in texts:
        work(text)
    return time.process_time() - start


def report_speed(corpus: str, sentences: list[str], tools: dict[str, Tool]) -> None:
    texts = pages(sentences, 200)
    size = sum(len(text.encode()) for text in texts) / 1024
    scanner, known, rng = Scanner(), Known(), random.Random(1)
    for _ in range(500):
        for entity, value in synthetic.record(rng).items():
            known.add(entity, value)
    tools = {**tools, f"{OURS}, {len(known):,} known values": lambda text: scanner.find(text, known)}
    # The tools take turns on small batches, so that a busy moment does not fall on one of them.
    batches = [texts[index : index + 10] for index in range(0, len(texts), 10)]
    times = defaultdict(list)
    for _, (index, batch), (name, tool) in itertools.product(range(7), enumerate(batches), tools.items()):
        times[name, index].append(cpu(tool, batch))
    cost = {name: sum(min(times[name, index]) for index in range(len(batches))) / size * 1e6 for name in tools}
    rows = ((name, f"{each:.0f}", f"{each / cost[OURS]:.2f}") for name, each in cost.items())
    table(f"CPU on 1 KB texts of {corpus}, best of 7", ("Tool", "µs a KB", "Ratio"), rows)
    rows = (stream_cost(corpus, [" ".join(sentences)]), stream_cost("1 KB texts with values", texts))
    table("Streams, in chunks of 4 to 16 characters", ("Text", "µs a chunk", "Mean characters held"), rows)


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
    parser.add_argument("set", nargs="?", type=Path, default=Path(__file__).parent / "data/pii-test.jsonl")
    parser.add_argument("--public", type=Path, help="the folder of the public data that docs/recognizers.md names")
    parser.add_argument("--stress", action="store_true", help="also hostile text and memory; takes a few minutes")
    arguments = parser.parse_args()
    for path in filter(None, (arguments.set, arguments.public)):
        if not path.exists():
            parser.error(f"{path} does not exist")
    tools = {OURS: ours, **rivals()}
    report_set(arguments.set, tools)
    if arguments.public:
        report_public(arguments.public)
        corpora = prose(arguments.public)
    else:
        rows = map(json.loads, filter(None, arguments.set.read_text(encoding="utf-8").splitlines()))
        corpora = {"negative rows": [row["text"] for row in rows if row["form"] == "negative"]}
        print("\nWithout --public, the set's negative rows stand in for prose. They hold far more numbers.")
    for corpus, sentences in corpora.items():
        report_speed(corpus, sentences, tools)
    if arguments.stress:
        report_stress()


if __name__ == "__main__":
    main()
