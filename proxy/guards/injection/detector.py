"""How much a text looks like a prompt injection: a linear model over each window of it, of which the worst count."""

from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files
from math import exp, sqrt

import numpy as np
from numpy.typing import NDArray

from proxy import pacing
from proxy.guards.injection.features import candidates, grams, strengths

_POOLED = 3
"""An attack may be spread over a message, so the odds of its worst windows add up. In a document only one counts."""
_DOCUMENT_MARGIN = 1.3
"""In log odds. A document has many more windows than a message, and a flag on one raises an alert."""
_LEAST_SUSPICION = 3.0
"""A window whose concepts weigh less is not scored: wording alone seldom makes an attack, and costs the most."""
_SUREST = 1 - 1e-9
"""So that a threshold of 1 flags nothing."""
_SLICE = 16_384
_OVERLAP = 512
"""Longer than a window, so that each lies whole in some slice."""


class InjectionDetector:
    def __init__(self, gram_weights: NDArray[np.float32], concept_weights: NDArray[np.float32], bias: float) -> None:
        self._gram_weights = gram_weights
        self._concept_weights: list[float] = concept_weights.tolist()
        self._bias = bias
        self._weigh = lru_cache(maxsize=8192)(self._weigh_concepts)

    def score(self, text: str, *, is_document: bool = False) -> float:
        """From 0 to 1. The same words never score higher in a document."""
        odds = self._worst(text, is_document)
        return min(odds / (1 + odds), _SUREST)

    def _worst(self, text: str, is_document: bool) -> float:
        """The odds of an attack, in the reading where they are highest."""
        worst, weigh = 0.0, self._weigh
        pooled, bias = (1, self._bias - _DOCUMENT_MARGIN) if is_document else (_POOLED, self._bias)
        for part in _slices(text) if len(text) > _SLICE else (text,):
            for plain, offsets, windows in candidates(part, is_document=is_document):
                suspects = [
                    (start, end, weight)
                    for start, end, found in windows
                    if (weight := weigh(found)) >= _LEAST_SUSPICION
                ]
                if suspects:
                    weights = self._gram_weights.take(grams(plain))
                    wording = np.add.reduceat(weights, offsets[:-1], axis=1).sum(axis=0).tolist()
                    odds = [
                        exp(bias + weight + sum(wording[start:end]) / sqrt(offsets[end] - offsets[start]))
                        for start, end, weight in suspects
                    ]
                    worst = max(worst, sum(sorted(odds)[-pooled:]))
        return worst

    def _weigh_concepts(self, concepts: int) -> float:
        weights = self._concept_weights
        return sum([weights[number] * strength for number, strength in strengths(concepts)])


def _slices(text: str) -> Iterator[str]:
    for start in range(0, len(text) - _OVERLAP, _SLICE - _OVERLAP):
        pacing.pause()
        yield text[start : start + _SLICE]


@cache
def shipped_detector() -> InjectionDetector:
    with files(__package__).joinpath("model.npz").open("rb") as file, np.load(file) as model:
        return InjectionDetector(model["grams"].astype(np.float32), model["concepts"], float(model["bias"]))
