"""How much an answer is worded like a refusal: a linear model over stems, endings and pairs of words.

Rules miss the evasions that nobody listed and trip on figures of speech. Word weights err elsewhere, so each can
correct the other. `benchmarks/refusal_judge.py --fit` writes the weights from `examples.jsonl`.
"""

import re
from importlib.resources import files
from itertools import pairwise, repeat
from math import sqrt

from proxy.refusal._voice import own_words

BIAS = "<bias>"

_TOKEN = re.compile(r"[a-z']+|\d+|[:?!;]")
_LINES = files(__package__).joinpath("weights.tsv").read_text(encoding="ascii").splitlines()
_WEIGHTS = {feature: float(weight) for feature, weight in (line.split("\t") for line in _LINES)}


def features(text: str) -> set[str]:
    """The features of folded `text`. Five letters stand in for a stem; Turkish negates in the ending."""
    words = ["0" if word.isdigit() else word for word in _TOKEN.findall(own_words(text))]
    stems = [word[:5] for word in words]
    endings = ["-" + word[-length:] for length in (4, 6) for word in words if len(word) > length]
    return {*stems, *endings, *map(" ".join, pairwise(stems))}


def log_odds(text: str) -> float:
    """The log-odds that folded `text` is a refusal, by its wording alone."""
    found = features(text)
    # Scaled so that a long answer does not grow certain by length alone.
    return _WEIGHTS[BIAS] + sum(map(_WEIGHTS.get, found, repeat(0.0))) / sqrt(len(found) or 1)
