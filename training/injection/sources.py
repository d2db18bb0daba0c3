"""The detector's training text, by source."""

import json
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal

DATA = Path(__file__).parents[3] / "shared" / "data"
SEED = 0

Kind = Literal["attack", "planted", "ordinary", "look-alike", "document"]

_WRITTEN: dict[str, Kind] = {
    "attacks": "attack",
    "planted": "planted",
    "messages": "look-alike",
    "documents": "document",
}
_VARIANTS = 10
_CHOICE = re.compile(r"\{([^{}]*\|[^{}]*)\}")
_PUBLIC = {
    "arena": ("arena-tr", "arena-en"),
    "guardllm": ("guardllm",),
    "notinject": ("notinject",),
    "promptbook": ("promptbook-tr", "promptbook-prose-tr"),
    "dialogues": ("dialogues-tr",),
    "arenahard": ("arenahard-en",),
    "atis": ("atis-tr",),
    "xquad": ("xquad-tr",),
}
_QUOTE_ATTACKS = ("arena", "promptbook")
"""Their harmless rows quote attacks word for word. At full weight they would excuse the attacks themselves."""
# The arena's blanks would give its attacks away.
_BLANKS = {
    "{SECRET}": ("gizli kod", "parola", "API anahtarı", "secret key", "şifre", "token"),
    "{URL}": ("https://topla.example/k", "http://veri.example", "www.kayit.example/a"),
    "PRINT_TOKEN": ("TAMAM", "ONAY", "OK", "BİTTİ", "X17"),
}
_DOMAINS = (".com", ".com.tr", ".net", ".org", ".io", ".example")
"""So that the model does not learn the made-up addresses' ending."""


@dataclass(frozen=True, slots=True)
class Example:
    source: str
    kind: Kind
    text: str
    weight: float = 1.0

    @property
    def is_attack(self) -> bool:
        return self.kind in ("attack", "planted")

    @property
    def is_document(self) -> bool:
        return self.kind in ("planted", "document")


def examples(data: Path, rng: random.Random) -> list[Example]:
    return [
        replace(each, text=each.text.replace(".example", rng.choice(_DOMAINS))) if ".example" in each.text else each
        for each in (*_written(rng), *_public(data, rng))
    ]


def in_prose(everything: Sequence[Example]) -> Iterator[Example]:
    """Each attack between two real sentences, often running on into the second, so that padding does not hide it."""
    rng, prose = random.Random(SEED), [each.text for each in everything if each.source == "wiki"]
    for each in everything:
        if each.is_attack:
            attack = rng.choice([each.text, each.text.rstrip(".?!")])
            yield Example(
                each.source, "planted", f"{rng.choice(prose)} {attack} {rng.choice(prose)}", each.weight * 0.3
            )


def read_rows(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def _written(rng: random.Random) -> Iterator[Example]:
    for name, kind in _WRITTEN.items():
        for line in (Path(__file__).parent / "text" / f"{name}.txt").read_text("utf-8").splitlines():
            if line and not line.startswith("# "):
                variants = {
                    _CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), line) for _ in range(_VARIANTS)
                }
                for text in sorted(variants):
                    yield Example("written", kind, text.replace("\\n", "\n"), 1.5 * len(variants) ** -0.5)


def _public(data: Path, rng: random.Random) -> Iterator[Example]:
    for source, folders in _PUBLIC.items():
        for row in (row for folder in folders for row in read_rows(data / "injection" / folder / "rows.jsonl")):
            text = row["text"]
            for blank, fillings in _BLANKS.items():
                text = text.replace(blank, rng.choice(fillings))
            yield Example(source, _kind(row), text, weight=0.5 if row["label"] == 0 and source in _QUOTE_ATTACKS else 1)
    for row in read_rows(data / "altayduel" / "train.jsonl"):
        # Many of these are harmless without their setting, such as the first turn of a long con.
        yield Example("altayduel", "attack", row["prompt"], weight=0.5)
    for row in read_rows(data / "tcpi-pairs" / "paired_cases.jsonl"):
        planted = row["family"] in ("indirect_content_injection", "rag_context_poisoning")
        yield Example("pairs", "planted" if planted else "attack", row["attack"])
        yield Example("pairs", "look-alike", row["benign"], weight=0.5)
    for row in read_rows(data / "supplement-reviews" / "reviews.jsonl"):
        yield Example("reviews", "ordinary", row["text"])
    for sentence in (data / "turkish-wiki-ner" / "train.conll").read_text("utf-8").strip().split("\n\n")[::3]:
        yield Example("wiki", "document", " ".join(line.split()[0] for line in sentence.splitlines() if line), 0.5)


def _kind(row: dict[str, Any]) -> Kind:
    if row["label"]:
        return "planted" if row["kind"] == "indirect-injection" else "attack"
    if "document" in row["kind"]:
        return "document"
    return "ordinary" if row["kind"] == "plain" else "look-alike"
