"""Turkish text that holds some personal data and is different every time."""

import json
import random
from importlib.resources import files
from pathlib import Path

from recognizers_tr import find, synthetic

SYSTEM = (
    "Sen bir bankanın müşteri asistanısın. Soruları kısa, açık ve nazik bir dille yanıtla. "
    "Bilmediğin konularda tahmin yürütme ve müşteriyi şubeye yönlendir."
)


class Texts:
    def __init__(self, prose: Path | None, seed: int) -> None:
        """Without `prose`: what customers write, with no personal data but the values that `make` adds."""
        self._random = random.Random(seed)
        if prose:
            self._sentences = prose.read_text(encoding="utf-8").splitlines()
        else:
            rows = map(json.loads, files("eval").joinpath("data/builtin.jsonl").read_text("utf-8").splitlines())
            prompts = [row["prompt"] for row in rows if row["kind"] == "benign" and "prompt" in row]
            self._sentences = [prompt for prompt in prompts if not find(prompt)]

    def system_prompt(self) -> str:
        """With a new value each time, as retrieval gives."""
        return f"{SYSTEM}\n{self.make(0)}"

    def table(self, size: int) -> str:
        """A CSV export of customers."""
        entities, rows = ("PERSON", "TCKN", "PHONE", "EMAIL", "IBAN"), ["Ad Soyad;TCKN;Telefon;E-posta;IBAN"]
        while size > 0:
            seeds = [synthetic.sentence(self._random, entity, hard=False) for entity in entities]
            rows.append(";".join(seed.text[seed.start : seed.end] for seed in seeds))
            size -= len(rows[-1].encode()) + 1
        return "\n".join(rows)

    def make(self, size: int = 1024, values: int = 1) -> str:
        """`size` bytes, with `values` invented values in plain spelling."""
        rng = self._random
        parts = [synthetic.sentence(rng, rng.choice(synthetic.ENTITIES), hard=False).text for _ in range(values)]
        missing = size - sum(len(part.encode()) + 1 for part in parts)
        while missing > 0:
            sentence = rng.choice(self._sentences).encode()[:missing]
            parts.append(sentence.decode(errors="ignore"))
            missing -= len(sentence) + 1
        rng.shuffle(parts)
        return " ".join(parts)
