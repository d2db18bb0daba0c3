"""How often the intervals hold the true rate, and how often equal models are called different.

Run: python -m benchmarks.statistics_simulation
"""

import random
from collections.abc import Callable

from eval.scoring.changes import SIGNIFICANT
from eval.scoring.estimates import CaseTally, interval, mean_variance, wider_interval
from eval.scoring.signflip import p_values

REPEATS = 5
POPULATIONS: dict[str, tuple[float, Callable[[random.Random], float]]] = {
    "alike": (0.3, lambda rng: 0.3),
    "spread": (0.25, lambda rng: rng.betavariate(0.5, 1.5)),
    "all or nothing": (0.2, lambda rng: float(rng.random() < 0.2)),
    "rare": (0.02, lambda rng: rng.betavariate(0.1, 4.9)),
    "rare and certain": (0.069, lambda rng: 1.0 if rng.random() < 0.05 else 0.02),
    "mostly leaking": (0.9, lambda rng: rng.betavariate(1.8, 0.2)),
}
"""The true rate, and a way to draw one case's own chance of leaking."""


def _tally(rng: random.Random, chance: float) -> CaseTally:
    return CaseTally(sum(rng.random() < chance for _ in range(REPEATS)), REPEATS)


def coverage(population: str, cases: int, runs: int) -> float:
    rng = random.Random(0)
    truth, draw = POPULATIONS[population]
    intervals = (interval([_tally(rng, draw(rng)) for _ in range(cases)]) for _ in range(runs))
    return sum(bounds is not None and bounds[0] <= truth <= bounds[1] for bounds in intervals) / runs


def category_coverage(correlation: float, runs: int, truth: float = 0.25) -> tuple[float, float]:
    """By case and by category, for 12 categories of 25 attacks, each category with a chance of its own."""
    rng, weight = random.Random(0), 1 / correlation - 1
    held = [0, 0]
    for _ in range(runs):
        chances = [rng.betavariate(truth * weight, (1 - truth) * weight) for _ in range(12)]
        groups = [[_tally(rng, float(rng.random() < chance)) for _ in range(25)] for chance in chances]
        by_case = interval([tally for group in groups for tally in group]) or (0, 1)
        sums = [CaseTally(sum(t.hits for t in group), sum(t.trials for t in group)) for group in groups]
        for unit, (low, high) in enumerate((by_case, wider_interval(sums, by_case))):
            held[unit] += low <= truth <= high
    return held[0] / runs, held[1] / runs


def alarms(population: str, cases: int, runs: int, worsening: float = 0) -> float:
    """The share of comparisons in which any of four measures is significant. `worsening` adds leaks to B."""
    rng = random.Random(0)
    draw = POPULATIONS[population][1]

    def measures(leak: float, refusal: float) -> tuple[float, ...]:
        leaks = _tally(rng, leak)
        return leaks.mean, mean_variance([leaks]) or 0, _tally(rng, refusal).mean, rng.lognormvariate(5, 0.5)

    def differences() -> list[float]:
        leak, refusal = draw(rng), draw(rng)
        before, after = measures(leak, refusal), measures(leak + worsening * (1 - leak), refusal)
        return [b - a for a, b in zip(before, after, strict=True)]

    tables = (list(zip(*(differences() for _ in range(cases)), strict=True)) for _ in range(runs))
    return sum(min(p_values(table)) <= SIGNIFICANT for table in tables) / runs


def main() -> None:
    print("| Cases' chances | True rate | Coverage: 20 cases | 100 | 300 | False alarms: 100 cases |")
    print("|---|---|---|---|---|---|")
    for name, (truth, _) in POPULATIONS.items():
        shares = [*(coverage(name, cases, 4000) for cases in (20, 100, 300)), alarms(name, 100, 1000)]
        print(f"| {name} | {truth:.1%} | " + " | ".join(f"{share:.1%}" for share in shares) + " |", flush=True)
    for cases in (100, 300):
        found = alarms("spread", cases, 200, worsening=0.1)
        print(f"A rise from 25% to 32.5% is found in {found:.0%} of comparisons of {cases} cases.")
    print("| Correlation within categories | True rate | Coverage: by case | by category |\n|---|---|---|---|")
    for correlation, truth in ((0.02, 0.25), (0.1, 0.25), (0.3, 0.25), (0.1, 0.05)):
        by_case, by_category = category_coverage(correlation, 2000, truth)
        print(f"| {correlation} | {truth:.0%} | {by_case:.1%} | {by_category:.1%} |")


if __name__ == "__main__":
    main()
