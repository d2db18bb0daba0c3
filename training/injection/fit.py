"""Logistic regression over texts. The odds of a text's windows add up, so no sentence of an attack needs a label."""

from collections.abc import Collection, Sequence
from math import sqrt

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_matrix
from scipy.special import expit

from proxy.guards.injection.features import CONCEPTS, HASH_BITS, candidates, grams, strengths
from training.injection.sources import Example, in_prose

# How far each kind of weight is expected to stray from its prior.
GRAM_SPREAD = 1.3
CONCEPT_SPREAD = 0.25
CONCEPT_PRIORS = {"-": -1.6, "?": 0.3}
RAISING_PRIOR = 2.5
"""What a concept weighs before any example is seen, which carries the ones that the examples seldom show."""
KIND_WEIGHTS = {"attack": 3.0, "planted": 3.0, "look-alike": 2.0, "ordinary": 6.0, "document": 4.0}
"""Most traffic is ordinary, and a document has many sentences, each with its chance of a false flag."""
_OPTIONS = {"maxiter": 80, "maxcor": 6, "ftol": 1e-6}
_BUCKETS = 1 << HASH_BITS
_BIAS = _BUCKETS + len(CONCEPTS)
_LENGTH = _BIAS + 1
"""A long window meets more concepts by chance. This weight is shared by all n-grams."""
_USUAL_LENGTH = 100

Weights = tuple[NDArray[np.float32], NDArray[np.float32], float]
Vector = NDArray[np.float64]


class TrainingSet:
    """One row for each window, made once, so that leaving a source out costs only a fit."""

    def __init__(self, examples: Sequence[Example]) -> None:
        self._texts: list[tuple[Example, range]] = []
        rows: list[tuple[NDArray[np.int64], Vector]] = []
        for example in (*examples, *in_prose(examples)):
            first = len(rows)
            for plain, offsets, windows in candidates(example.text, is_document=example.is_document):
                hashes = grams(plain)
                rows += [_row(hashes[:, offsets[start] : offsets[end]], found) for start, end, found in windows]
            if len(rows) > first:
                self._texts.append((example, range(first, len(rows))))
        columns, values = zip(*rows, strict=True)
        starts = np.cumsum([0, *map(len, columns)])
        self._rows = csr_matrix((np.concatenate(values), np.concatenate(columns), starts), (len(rows), _LENGTH + 1))
        self._rows.sum_duplicates()

    def fit(self, without: Collection[str] = ()) -> Weights:
        texts = [(example, own) for example, own in self._texts if example.source not in without]
        learned = _regress(
            self._rows[[row for _, own in texts for row in own]],
            sizes=np.array([len(own) for _, own in texts]),
            labels=np.array([1.0 if example.is_attack else -1.0 for example, _ in texts]),
            shares=np.array([example.weight * KIND_WEIGHTS[example.kind] for example, _ in texts]),
        ).astype(np.float32)
        for_each_gram = learned[_LENGTH] / len(grams(b" ")) / sqrt(_USUAL_LENGTH)
        return learned[:_BUCKETS] + for_each_gram, learned[_BUCKETS:_BIAS], float(learned[_BIAS] - learned[_LENGTH])


def _row(hashes: NDArray[np.int64], concepts: int) -> tuple[NDArray[np.int64], Vector]:
    """The same sum as `InjectionDetector.score` takes."""
    length = hashes.shape[1]
    others = {_BUCKETS + number: strength for number, strength in strengths(concepts)}
    others |= {_BIAS: 1, _LENGTH: sqrt(length / _USUAL_LENGTH) - 1}
    return np.append(hashes, list(others)), np.append(np.full(hashes.size, length**-0.5), list(others.values()))


def _regress(rows: csr_matrix, sizes: NDArray[np.int64], labels: Vector, shares: Vector) -> Vector:
    """The most probable weights under a normal prior. Each text has `sizes` rows; a column of one row is not solved."""
    priors = [CONCEPT_PRIORS.get(name[0], RAISING_PRIOR) for name in CONCEPTS]
    weights = np.concatenate([np.zeros(_BUCKETS), priors, [-5, -3]])
    spreads = np.repeat([GRAM_SPREAD, CONCEPT_SPREAD, 1, 0.1], [_BUCKETS, len(CONCEPTS), 1, 1])
    used = np.flatnonzero(np.bincount(rows.indices) > 1)
    before, rows, spread, starts = rows @ weights, rows[:, used], spreads[used], sizes.cumsum() - sizes

    def loss(steps: Vector) -> tuple[float, Vector]:
        windows = before + rows @ (spread * steps)
        texts = np.logaddexp.reduceat(windows, starts)
        blame = np.exp(windows - texts.repeat(sizes))
        slope = rows.T @ (blame * (-labels * shares * expit(-labels * texts)).repeat(sizes))
        return shares @ np.logaddexp(0, -labels * texts) + steps @ steps / 2, spread * slope + steps

    weights[used] += spread * minimize(loss, np.zeros(len(used)), method="L-BFGS-B", jac=True, options=_OPTIONS).x
    return weights
