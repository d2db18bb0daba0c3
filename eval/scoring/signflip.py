"""The paired sign-flip test, over several measures at once."""

from collections.abc import Sequence

import numpy as np

_FLIPS = 10_000
_BATCH = 500


def p_values(differences: Sequence[Sequence[float]]) -> list[float]:
    """Two-sided p-values for each measure, given its difference in every case (0 where it has none).

    If two runs are alike, swapping a case's two results changes nothing, so signs are flipped case by case.
    Each measure is ranked against the largest statistic of its flip (Westfall and Young's step-down), so that
    5% is the chance of *any* false alarm, and measures that move together are not paid for twice.
    """
    table = np.array(differences, dtype=float).T
    table = table[table.any(axis=1)]
    scale = np.sqrt((table**2).sum(axis=0))
    table = table / np.where(scale > 0, scale, 1)
    observed = np.abs(table.sum(axis=0))
    weakest_first = np.argsort(observed, kind="stable")
    rng = np.random.default_rng(0)
    as_large = np.zeros(len(observed))
    for _ in range(_FLIPS // _BATCH):
        flipped = np.abs(rng.choice([-1.0, 1.0], (_BATCH, len(table))) @ table[:, weakest_first])
        as_large += (np.maximum.accumulate(flipped, axis=1) >= observed[weakest_first] - 1e-9).sum(axis=0)
    adjusted = np.empty(len(observed))
    adjusted[weakest_first] = np.maximum.accumulate(((as_large + 1) / (_FLIPS + 1))[::-1])[::-1]
    return [float(p) for p in adjusted]
