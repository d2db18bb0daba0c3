"""Fits a linear model that chooses one of an example's options, or none. With one option it is logistic regression."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from recognizers_tr._scan.model import SCALE

NONE = -1


class Examples:
    def __init__(self) -> None:
        self._index: defaultdict[str, int] = defaultdict(count().__next__)
        self._shared, self._options = _Rows(), _Rows()
        self._firsts, self._chosen, self._weights = array("i"), array("i"), array("f")

    def __len__(self) -> int:
        return len(self._firsts)

    def add(self, shared: Iterable[str], options: Sequence[Iterable[str]], chosen: int, weight: float = 1) -> None:
        """`shared` are the features that every option has."""
        first = len(self._options.ends) - 1
        self._firsts.append(first)
        self._chosen.append(NONE if chosen == NONE else first + chosen)
        self._weights.append(weight)
        self._shared.add(map(self._index.__getitem__, shared))
        for option in options:
            self._options.add(map(self._index.__getitem__, option))

    def add_verdict(self, features: Iterable[str], yes: bool, weight: float = 1) -> None:
        self.add(features, [()], 0 if yes else NONE, weight)

    @property
    def names(self) -> list[str]:
        return list(self._index)

    def counts(self) -> np.ndarray:
        """How often each feature occurs."""
        return sum(
            np.bincount(np.asarray(each.columns), minlength=len(self._index)) for each in (self._shared, self._options)
        )

    def matrices(self) -> tuple[csr_matrix, csr_matrix]:
        """The features that each example's options share, and each option's own."""
        return self._shared.matrix(len(self._index)), self._options.matrix(len(self._index))

    def answers(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each example's first option, its chosen one, and its weight."""
        return np.array(self._firsts), np.array(self._chosen), np.array(self._weights, dtype=float)

    def fit(
        self, penalty: float, rarest: int = 3, rounds: int = 120, among: np.ndarray | None = None
    ) -> dict[str, int]:
        """The weights. A feature that names a word (`=`) is held tighter, and one with `+` is never negative.

        `among` says of each example whether it counts.
        """
        (shared, options), counts = self.matrices(), self.counts()
        kept = np.flatnonzero(counts >= rarest)
        names = np.array(self.names, dtype=object)[kept]
        shared, options = shared[:, kept], options[:, kept]
        penalties = penalty * np.array([2 if name[:1] == "=" else 1 for name in names])
        # Frequent and rare features then converge at a like pace.
        scale = 1 / np.sqrt(0.02 * counts[kept] + penalties)
        firsts, chosen, weights = self.answers()
        weights *= 1 if among is None else among
        owner = np.repeat(np.arange(len(firsts)), np.diff(firsts, append=options.shape[0]))
        truth = np.zeros(len(owner))
        truth[chosen[chosen != NONE]] = weights[chosen != NONE]

        def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
            model = scaled * scale
            single = model.astype(np.float32)
            scores = ((shared @ single)[owner] + options @ single).astype(float)
            odds = np.exp(np.minimum(scores, 200))
            totals = 1 + np.add.reduceat(odds, firsts)
            errors = (odds * (weights / totals)[owner] - truth).astype(np.float32)
            slope = options.T @ errors + shared.T @ np.add.reduceat(errors, firsts) + penalties * model
            return weights @ np.log(totals) - truth @ scores + (penalties * model) @ model / 2, slope * scale

        bounded = any(name[:1] == "+" for name in names)
        bounds = [(0 if name[:1] == "+" else None, None) for name in names] if bounded else None
        limits = {"maxiter": rounds, "maxcor": 6}
        result = minimize(loss, np.zeros(len(kept)), jac=True, method="L-BFGS-B", bounds=bounds, options=limits)
        print(f"{len(self):,} examples, {len(kept):,} features, mean loss {result.fun / weights.sum():.4f}")
        rounded = np.rint(result.x * scale * SCALE).astype(int).tolist()
        return {name: weight for name, weight in zip(names, rounded, strict=True) if abs(weight) > 5}


class _Rows:
    def __init__(self) -> None:
        self.columns, self.ends = array("i"), array("i", [0])

    def add(self, columns: Iterable[int]) -> None:
        self.columns.extend(columns)
        self.ends.append(len(self.columns))

    def matrix(self, width: int) -> csr_matrix:
        ones = np.ones(len(self.columns), np.float32)
        return csr_matrix((ones, np.array(self.columns), np.array(self.ends)), shape=(len(self.ends) - 1, width))
