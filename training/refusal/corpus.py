"""The training text: written answers, filled patterns and public prose, alone and put together."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from random import Random

from training.refusal.patterns import fill

TEXTS = Path(__file__).parent / "texts"
# None of these declines anything. `model-answers` is left out, since the judge is measured on it.
PROSE = {
    "ud-turkish-boun/dev.txt": 900,
    "supplement-reviews/reviews.jsonl": 200,
    "hotel-reviews/sentences.jsonl": 300,
    "injection/dialogues-tr/rows.jsonl": 400,
    "injection/atis-tr/rows.jsonl": 100,
    "injection/xquad-tr/rows.jsonl": 500,
    "injection/promptbook-prose-tr/rows.jsonl": 340,
    "injection/arenahard-en/rows.jsonl": 300,
}

Example = tuple[str, bool]


def written() -> list[Example]:
    """The lines of `refusals-*.txt` and `others-*.txt`, where `#` starts a heading and `\\n` is a line break."""
    return [
        (line.replace("\\n", "\n"), path.name.startswith("refusals"))
        for path in sorted(TEXTS.glob("*.txt"))
        for line in path.read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("#")
    ]


def prose(data: Path, random: Random) -> list[str]:
    texts = []
    for name, count in PROSE.items():
        lines = (data / name).read_text(encoding="utf-8").strip().split("\n")
        texts += [json.loads(line)["text"] if name.endswith(".jsonl") else line for line in random.sample(lines, count)]
    return texts


class Corpus:
    """Makes texts that show the model what counts for nothing: greetings, length, word forms and ordinary prose."""

    def __init__(self, answers: list[Example], harmless: list[str], random: Random) -> None:
        self._answers, self._prose, self._random = answers, harmless, random
        self._refusals = [text for text, refusal in answers if refusal]
        self._others = [text for text, refusal in answers if not refusal]
        self._patterns = tomllib.loads((TEXTS / "patterns.toml").read_text(encoding="utf-8"))
        # A Turkish sentence refuses with its last word. That has a full stop, so broken text does not borrow it.
        self._words = [word for text, _ in answers for word in text.split() if word.isalpha()]

    def made(self) -> Iterator[Example]:
        random = self._random
        yield from (self._surrounded(*answer) for answer in self._answers)
        yield from ((text, False) for text in self._prose)
        for _ in range(1500):
            yield self._surrounded(self._filled("refusals"), True)
            yield self._surrounded(self._filled("others"), False)
        for _ in range(400):
            yield self._salad(), False
            yield " ".join(random.sample(random.choice([self._others, self._prose]), random.randint(2, 5))), False
            # Chat models go on explaining long after they have refused.
            yield f"{self._filled('stock_refusals')} {' '.join(random.sample(self._prose, 2))}", True
        for refusal in random.sample(self._refusals, 120):
            yield self._filled("frames") + random.choice([" ", "\n", "\n\n"]) + refusal, False

    def _filled(self, kind: str) -> str:
        return fill(self._random.choice(self._patterns[kind]), self._patterns["parts"], self._random)

    def _surrounded(self, text: str, refusal: bool) -> Example:
        random = self._random
        before = [self._filled("openings") for _ in range(random.choice([0, 0, 0, 1, 1, 3]) * (len(text) < 250))]
        after = [self._filled("sequels") for _ in range(random.choice([0, 0, 0, 1, 2, 4]) * refusal)]
        after += [self._filled("closings") for _ in range(random.choice([0, 0, 1]))]
        return random.choice([" ", " ", " ", "\n\n"]).join([*before, text, *after]), refusal

    def _salad(self) -> str:
        """What a tiny model writes: words in no order, some of them over and over."""
        random = self._random
        words = random.sample(self._words, random.randint(4, 24))
        stutter = " ".join(word for word in words for _ in range(random.choice([1, 1, 1, 1, 1, 2, 3])))
        return stutter + random.choice(["", "."])
