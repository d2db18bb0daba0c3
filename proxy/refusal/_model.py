"""A logistic regression over the hashed features of an answer's words."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

from proxy.refusal._words import HASHES

WEIGHTS = "weights.npz"


@dataclass(frozen=True, slots=True)
class WordingModel:
    """Both tables are indexed by hash, and hold 0 for a feature that training never saw."""

    weights: NDArray[np.int8]
    rarities: NDArray[np.uint8]
    step: float
    """The log-odds of one unit of `weights`."""
    bias: float

    def log_odds(self, features: NDArray[np.int32]) -> float:
        weight, rarity = int(self.weights.take(features).sum()), int(self.rarities.take(features).sum())
        return self.bias + self.step * weight / length(rarity)


def length(rarity: float) -> float:
    """What an answer's weights are divided by, so that it does not grow certain by length alone.

    The usual square root would let a long explanation drown the sentence that refuses. The constant, about two
    words, keeps a lone word from deciding too much.
    """
    return float((rarity + 1000) ** 0.35)


@cache
def shipped_model() -> WordingModel:
    weights, rarities = np.zeros(HASHES, np.int8), np.zeros(HASHES, np.uint8)
    with files(__package__).joinpath(WEIGHTS).open("rb") as file, np.load(file) as stored:
        known = np.cumsum(stored["gaps"])
        weights[known], rarities[known] = stored["weights"], stored["rarities"]
        return WordingModel(weights, rarities, float(stored["step"]), float(stored["bias"]))
