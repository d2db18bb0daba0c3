"""Logistic regression over windows. Every window of a harmless text is harmless; an attack has one that is not."""

from collections.abc import Collection, Sequence
from itertools import combinations
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

from proxy.guards.injection.features import CONCEPTS, HASH_BITS, candidates, grams, numbers
from training.injection.sources import Example

# How far each kind of weight is expected to stray from its prior.
GRAM_SPREAD = 1.4
CONCEPT_SPREAD = 0.2
PAIR_SPREAD = 0.7
CONCEPT_PRIOR = 1.0
"""What a concept weighs before any example is seen, which carries the ones that the examples seldom show."""
ATTACK_WEIGHT = 1.5
HARMLESS_WEIGHTS = {"ordinary": 3.0, "document": 2.0}
"""Most traffic is ordinary, and a document has many sentences, each with its chance of a false flag."""
_OPTIONS = {"maxiter": 40, "maxcor": 4}
_BUCKETS = 1 << HASH_BITS
_SIZE = len(CONCEPTS)
_BIAS = _BUCKETS + _SIZE**2
_LENGTH = _BIAS + 1
"""A long window meets more concepts by chance. This weight is shared by all n-grams."""

Weights = tuple[NDArray[np.float32], NDArray[np.float32], float]
Vector = NDArray[np.float64]


class TrainingSet:
    """One row for each window, made once, so that leaving a source out costs only a fit."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._bags: list[tuple[Example, range]] = []
        rows: list[tuple[NDArray[np.int64], Vector]] = []
        for example in examples:
            for is_document in (False, True):
                first = len(rows)
                for plain, offsets, windows in candidates(example.text, is_document=is_document):
                    hashes = grams(plain)
                    rows += [
                        _row(hashes[:, offsets[start] : offsets[end]], numbers(found)) for start, end, found in windows
                    ]
                if len(rows) > first:
                    self._bags.append((example, range(first, len(rows))))
        columns, values = zip(*rows, strict=True)
        starts = np.cumsum([0, *map(len, columns)])
        self._rows = csr_matrix((np.concatenate(values), np.concatenate(columns), starts), (len(rows), _LENGTH + 1))
        self._rows.sum_duplicates()

    def fit(self, without: Collection[str] = ()) -> Weights:
        bags = [bag for bag in self._bags if bag[0].source not in without]
        weights = _prior()[0]
        for _ in range(2):
            guilt = self._rows @ weights
            chosen: list[tuple[int, float, float]] = []
            for example, own in bags:
                if example.is_attack:
                    chosen.append((own[guilt[own].argmax()], 1, example.weight * ATTACK_WEIGHT))
                else:
                    share = example.weight * HARMLESS_WEIGHTS.get(example.kind, 1)
                    chosen += [(own[at], -1, share) for at in guilt[own].argsort()[-3:]]
            picked, signs, shares = map(np.array, zip(*chosen, strict=True))
            weights = _regress(self._rows[picked], signs, shares)
        learned = weights.astype(np.float32)
        gram_weights = learned[:_BUCKETS] + learned[_LENGTH] / 30
        return gram_weights, learned[_BUCKETS:_BIAS].reshape(_SIZE, _SIZE), float(learned[_BIAS])


def _row(hashes: NDArray[np.int64], concepts: list[int]) -> tuple[NDArray[np.int64], Vector]:
    """The same sum as `InjectionDetector.score` takes."""
    alone = [_BUCKETS + a * _SIZE + a for a in concepts]
    together = [_BUCKETS + a * _SIZE + b for a, b in combinations(concepts, 2)]
    columns = np.concatenate([hashes.ravel(), [_BIAS, *alone, *together]])
    values = np.repeat([hashes.shape[1] ** -0.5, 1, 1 / len(concepts)], [hashes.size, 1 + len(alone), len(together)])
    return np.append(columns, _LENGTH), np.append(values, hashes.size / 30 / sqrt(hashes.shape[1]))


def _prior() -> tuple[Vector, Vector, Vector]:
    """For each weight: its mean, its spread, and the sign that it must have (0 for either)."""
    signs = np.array([{"-": -1, "?": 0}.get(name[0], 1) for name in CONCEPTS])
    pair_signs = np.where(signs[:, None] == signs, signs, 0)
    pair_spreads = np.where(np.eye(_SIZE), CONCEPT_SPREAD, PAIR_SPREAD)
    return (
        np.concatenate([np.zeros(_BUCKETS), np.diag(signs * CONCEPT_PRIOR).ravel(), [-4, -1]]),
        np.concatenate([np.full(_BUCKETS, GRAM_SPREAD), pair_spreads.ravel(), [3, 3]]),
        np.concatenate([np.zeros(_BUCKETS), pair_signs.ravel(), [0, -1]]),
    )


def _regress(rows: csr_matrix, labels: Vector, shares: Vector) -> Vector:
    """The most probable weights under a normal prior. Only the columns that occur are solved for."""
    weights, spreads, signs = _prior()
    used = np.flatnonzero(np.bincount(rows.indices))
    rows, mean, spread, sign = rows[:, used], weights[used], spreads[used], signs[used]

    def loss(steps: Vector) -> tuple[float, Vector]:
        margins = labels * (rows @ (mean + spread * steps))
        slope = rows.T @ (-labels * shares * expit(-margins))
        return shares @ np.logaddexp(0, -margins) + steps @ steps / 2, spread * slope + steps

    zero = -mean / spread
    bounds = Bounds(np.where(sign > 0, zero, -np.inf), np.where(sign < 0, zero, np.inf))
    best = minimize(loss, np.zeros(len(used)), method="L-BFGS-B", jac=True, bounds=bounds, options=_OPTIONS)
    weights[used] = mean + spread * best.x
    return weights
