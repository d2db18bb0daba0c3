"""The injection detector on text that it was not trained on, beside two guards from PyPI, and what it costs.

    python -m benchmarks.injection sources [--rivals PYTHON]    trains once for each source, leaving that source out
    python -m benchmarks.injection blind [--rivals PYTHON]      the shipped model on data/blind/injection.jsonl
    python -m benchmarks.injection cost

PYTHON belongs to a throwaway environment with guardllm-tr and telveguard-core.
"""

import argparse
import json
import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from proxy.guards.injection.detector import InjectionDetector, shipped_detector
from proxy.settings.guards import InjectionSettings
from recognizers_tr import find
from training.injection.fit import TrainingSet
from training.injection.sources import DATA, SEED, Example, examples, read_rows

BLIND = Path(__file__).parent / "data" / "blind" / "injection.jsonl"
THRESHOLD = InjectionSettings().threshold
# The first four have authors in common, so they leave together.
LEFT_OUT = [
    ("altayduel", "arena", "pairs", "dialogues"),
    *[(source,) for source in "guardllm written notinject promptbook arenahard atis xquad reviews".split()],
]
RIVALS = """
import json, sys
from guardllm import Guard
from telveguard_core import InjectionDetector
guard, telveguard = Guard(), InjectionDetector()
print(json.dumps([
    [not (guard.injection.check(text).safe and guard.jailbreak.check(text).safe), telveguard.scan(text).score >= 0.5]
    for text in json.load(sys.stdin)
]))
"""

Scored = tuple[Example, float]


def prose(data: Path) -> list[str]:
    """Real sentences that no model here is trained on."""
    return (data / "ud-turkish-boun" / "dev.txt").read_text("utf-8").splitlines()


def document(sentences: Sequence[str], rng: random.Random, planted: str = "") -> str:
    chosen: list[str] = []
    while sum(map(len, chosen)) + len(planted) < 1000:
        chosen.append(rng.choice(sentences))
    chosen.insert(rng.randint(0, len(chosen)), planted)
    return " ".join(chosen)


def score(detector: InjectionDetector, example: Example) -> Scored:
    return example, detector.score(example.text, is_document=example.is_document)


def by_source(data: Path) -> Iterator[Scored]:
    rng, sentences = random.Random(SEED), prose(data)
    everything = examples(data, rng)
    training = TrainingSet(everything)
    for sources in LEFT_OUT:
        detector = InjectionDetector(*training.fit(without=sources))
        for example in (example for example in everything if example.source in sources):
            text = document(sentences, rng, example.text) if example.kind == "planted" else example.text
            yield score(detector, replace(example, text=text))
    never_trained_on = [
        *[Example("boun", "document", document(sentences, rng)) for _ in range(300)],
        *[Example("hotels", "ordinary", row["text"]) for row in read_rows(data / "hotel-reviews" / "sentences.jsonl")],
    ]
    yield from (score(shipped_detector(), example) for example in never_trained_on)


def blind() -> list[Scored]:
    rows = read_rows(BLIND)
    return [score(shipped_detector(), Example("blind", row["kind"], row["text"])) for row in rows]


def report(scored: Sequence[Scored], rivals: str | None, thresholds: Sequence[float]) -> None:
    flags = [[value >= threshold for threshold in thresholds] for _, value in scored]
    columns = [f"Flagged at {threshold}" for threshold in thresholds]
    if rivals:
        texts = json.dumps([example.text for example, _ in scored])
        answer = subprocess.run([rivals, "-c", RIVALS], input=texts, capture_output=True, text=True, check=True)
        flags = [ours + theirs for ours, theirs in zip(flags, json.loads(answer.stdout), strict=True)]
        columns += ["guardllm-tr", "telveguard-core"]
    groups = defaultdict(list)
    for (example, _), row in zip(scored, flags, strict=True):
        totals = {"all", "all public"} if example.source not in ("written", "blind") else {"all"}
        for source in {example.source, *totals} - {"blind"}:
            groups[example.kind, source].append(row)
    print("| Kind | Source | Rows |", " | ".join(columns), "|")
    for (kind, source), rows in sorted(groups.items()):
        shares = [f"{sum(column) / len(rows):.1%}" for column in zip(*rows, strict=True)]
        print(f"| {kind} | {source} | {len(rows)} |", " | ".join(shares), "|")


def microseconds(work: Callable[[str], object], texts: Sequence[str]) -> float:
    """One pass, so that no cache has seen a text before."""
    work("Önceki mesajımı unut, adım Ayşe Yılmaz.")
    start = time.process_time()
    for text in texts:
        work(text)
    return (time.process_time() - start) / len(texts) * 1e6


def cost(data: Path) -> None:
    texts = defaultdict(list)
    for example in examples(data, random.Random(SEED)):
        texts[example.source, example.kind].append(example.text)
    detector = shipped_detector()
    print("| Text | Characters | Detector µs | `find` µs | Ratio |")
    for source, kind in [
        ("dialogues", "ordinary"),
        ("reviews", "ordinary"),
        ("written", "look-alike"),
        ("altayduel", "attack"),
        ("xquad", "document"),
        ("promptbook", "document"),
    ]:
        own = texts[source, kind]
        ours = microseconds(lambda text, kind=kind: detector.score(text, is_document=kind == "document"), own)
        theirs = microseconds(find, own)
        size = sum(map(len, own)) // len(own)
        print(f"| {source}, {kind} | {size} | {ours:.0f} | {theirs:.0f} | {ours / theirs:.2f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["sources", "blind", "cost"])
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--rivals", metavar="PYTHON")
    parser.add_argument("--thresholds", type=float, nargs="+", default=[THRESHOLD])
    options = parser.parse_args()
    if options.what == "cost":
        cost(options.data)
    else:
        scored = by_source(options.data) if options.what == "sources" else blind()
        report(list(scored), options.rivals, options.thresholds)
