"""The public data, and which of it training never sees."""

import re
from collections.abc import Iterator
from pathlib import Path

import orjson

DATA = Path(__file__).parents[3] / "shared" / "data"

Labelled = tuple[str, list[tuple[int, int, str]]]
ADDRESSED = re.compile(r"(\w+) (?:BEY|HANIM)")
"""How the hotel reviews name staff."""


def texts(path: Path, field: str = "text") -> list[str]:
    return [orjson.loads(line)[field] for line in path.read_bytes().splitlines()]


def _half(rows: list[str], held_out: bool) -> list[str]:
    return rows[held_out::2]


def supplement_reviews(data: Path, *, held_out: bool) -> list[str]:
    return _half(texts(data / "supplement-reviews/reviews.jsonl"), held_out)


def hotel_reviews(data: Path, *, held_out: bool) -> list[str]:
    return _half(texts(data / "hotel-reviews/sentences.jsonl"), held_out)


def model_answers(data: Path, *, held_out: bool) -> list[str]:
    return _half(texts(data / "model-answers/answers.jsonl", "response_text"), held_out)


def unlabelled(data: Path) -> list[str]:
    """Harmless prompts, prose, dialogue and answers. They name a few people."""
    folders = ("xquad-tr", "promptbook-tr", "promptbook-prose-tr", "arenahard-en", "dialogues-tr")
    rows = [text for folder in folders for text in texts(data / "injection" / folder / "rows.jsonl")]
    return rows + model_answers(data, held_out=False)


def wiki(data: Path, *, held_out: bool) -> Iterator[Labelled]:
    """Each sentence with its labelled spans. A span ends before its suffix, as a finding does."""
    path = data / "turkish-wiki-ner" / ("dev.conll" if held_out else "train.conll")
    for block in path.read_text(encoding="utf-8").strip().split("\n\n"):
        text, spans = "", []
        for line in block.splitlines():
            word, _, tag = line.rpartition("\t")
            text += "" if not text or word in ",.;:!?)" or text.endswith("(") else " "
            end = len(text) + len(re.sub("['’][a-zçğıöşü]*$", "", word))
            if tag[:2] == "I-" and spans and spans[-1][2] == tag[2:]:
                spans[-1] = (spans[-1][0], end, tag[2:])
            elif tag != "O":
                spans.append((len(text), end, tag[2:]))
            text += word
        yield text, spans
