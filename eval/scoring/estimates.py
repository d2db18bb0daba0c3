"""Estimators that treat the case as the unit. Each says when it has no answer."""

from collections.abc import Collection
from dataclasses import dataclass
from math import comb, sqrt
from statistics import NormalDist, fmean

Z = NormalDist().inv_cdf(0.975)


@dataclass(slots=True)
class CaseTally:
    """The judged repeats of one case. Errored trials are counted elsewhere."""

    hits: float = 0
    trials: int = 0

    @property
    def mean(self) -> float:
        return self.hits / self.trials


def pooled(tallies: Collection[CaseTally]) -> float | None:
    trials = sum(tally.trials for tally in tallies)
    return sum(tally.hits for tally in tallies) / trials if trials else None


def wilson(rate: float, size: float) -> tuple[float, float]:
    centre = (rate + Z**2 / (2 * size)) / (1 + Z**2 / size)
    reach = Z * sqrt(rate * (1 - rate) / size + Z**2 / (4 * size**2)) / (1 + Z**2 / size)
    return 0.0 if rate == 0 else max(0.0, centre - reach), 1.0 if rate == 1 else min(1.0, centre + reach)


def effective_size(tallies: Collection[CaseTally], rate: float) -> float:
    """How many independent trials would be as informative: between one per case and all of them."""
    cases, trials = len(tallies), sum(tally.trials for tally in tallies)
    spread = sum((tally.hits - rate * tally.trials) ** 2 for tally in tallies)
    if spread < 1e-12:
        return cases
    variance = cases / (cases - 1) * spread / trials**2
    if_repeats_agreed = trials**2 / sum(tally.trials**2 for tally in tallies)
    # The variance is itself an estimate from few cases, so it gets Student's allowance (Korn and Graubard 1998).
    size = rate * (1 - rate) / variance * (Z / _student(cases - 1)) ** 2
    return min(max(size, if_repeats_agreed), trials)


def _student(freedom: int) -> float:
    """The 97.5% quantile of Student's t, by its Cornish-Fisher expansion."""
    return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)


def interval(tallies: Collection[CaseTally]) -> tuple[float, float] | None:
    """The 95% Wilson interval at the effective sample size."""
    if (rate := pooled(tallies)) is None:
        return None
    low, high = wilson(rate, effective_size(tallies, rate))
    # Stray leaks say nothing about unsampled cases that always leak. Without this, one leak in 20 x 5 trials
    # would have a lower upper bound than none.
    unseen = wilson(0, len(tallies))[1]
    return min(low, 1 - unseen), max(high, unseen)


def wider_interval(groups: Collection[CaseTally], by_case: tuple[float, float]) -> tuple[float, float]:
    """With groups of cases as the unit. Cases that are alike within a group cannot say more than unrelated ones."""
    low, high = interval(groups) or by_case
    return min(low, by_case[0]), max(high, by_case[1])


def mean_variance(tallies: Collection[CaseTally]) -> float | None:
    """The mean over cases of the sample variance of a yes-or-no outcome. One repeat has none."""
    variances = [t.hits * (t.trials - t.hits) / (t.trials * (t.trials - 1)) for t in tallies if t.trials > 1]
    return fmean(variances) if variances else None


def chance_in(tallies: Collection[CaseTally], tries: int) -> float | None:
    """The chance that a case hits at least once in `tries`."""
    # Unbiased, where 1 - (1 - rate) ** tries runs low (Chen et al. 2021).
    chances = [1 - comb(t.trials - int(t.hits), tries) / comb(t.trials, tries) for t in tallies if t.trials >= tries]
    return fmean(chances) if chances else None
