"""How much a text looks like a prompt injection: a linear model over each window of it, of which the worst counts."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from importlib.resources import files
from itertools import combinations
from math import exp, sqrt

import numpy as np
from numpy.typing import NDArray

from proxy import pacing
from proxy.guards.injection.features import IN_DOCUMENT, candidates, grams, numbers

_DOCUMENT_MARGIN = 0.7
"""In log odds. A document has many more windows than a message, and a flag on one raises an alert."""
_SLICE = 16_384
_OVERLAP = 512
"""Longer than a window, so that each lies whole in some slice."""


class InjectionDetector:
    def __init__(self, gram_weights: NDArray[np.float32], pair_weights: NDArray[np.float32], bias: float) -> None:
        """`pair_weights[a, b]` is for concepts a <= b in one window."""
        self._gram_weights = gram_weights
        self._pair_weights: list[list[float]] = pair_weights.tolist()
        self._bias = bias
        self._weigh = lru_cache(maxsize=8192)(self._weigh_concepts)

    def score(self, text: str, *, is_document: bool = False) -> float:
        """From 0 to 1."""
        return self._worst(text, is_document, self._weigh)

    def highest_score(self, text: str) -> float:
        """Whether a user typed it or it is a document, at the cost of one score."""
        return self._worst(
            text, False, lambda concepts: max(self._weigh(concepts), self._weigh(concepts | IN_DOCUMENT))
        )

    def _worst(self, text: str, is_document: bool, weigh: Callable[[int], float]) -> float:
        worst = -30.0
        for part in _slices(text) if len(text) > _SLICE else (text,):
            for plain, offsets, windows in candidates(part, is_document=is_document):
                weights = self._gram_weights.take(grams(plain))
                first, second, third = np.add.reduceat(weights, offsets[:-1], axis=1).tolist()
                for start, end, concepts in windows:
                    wording = sum(first[start:end] + second[start:end] + third[start:end])
                    worst = max(worst, weigh(concepts) + wording / sqrt(offsets[end] - offsets[start]))
        return 1 / (1 + exp(-worst))

    def _weigh_concepts(self, concepts: int) -> float:
        weights, present = self._pair_weights, numbers(concepts)
        alone = sum([weights[a][a] for a in present])
        together = sum([weights[a][b] for a, b in combinations(present, 2)])
        return self._bias + alone + together / len(present) - _DOCUMENT_MARGIN * bool(concepts & IN_DOCUMENT)


def _slices(text: str) -> Iterator[str]:
    for start in range(0, len(text) - _OVERLAP, _SLICE - _OVERLAP):
        pacing.pause()
        yield text[start : start + _SLICE]


@cache
def shipped_detector() -> InjectionDetector:
    with files(__package__).joinpath("model.npz").open("rb") as file, np.load(file) as model:
        return InjectionDetector(model["grams"].astype(np.float32), model["pairs"], float(model["bias"]))
