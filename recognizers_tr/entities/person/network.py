"""A network with one hidden layer, in whole numbers.

A feature's weights for all the units are the lanes of one integer, so one addition serves the whole layer. The units
that are above zero speak for a name if they are in the lower half, and against it if in the upper.
"""

from collections.abc import Iterable

UNITS = 48
_BITS = 20
_LANE = (1 << _BITS) - 1


def packed(weights: Iterable[int]) -> int:
    return sum(weight << _BITS * unit for unit, weight in enumerate(weights))


_ONES = packed([1] * UNITS)
ZERO = _ONES << _BITS - 1
"""The layer before any feature. Each lane starts halfway, so that its top bit says whether the unit is above zero."""
_HALF = _BITS * UNITS // 2
_LOWER = (1 << _HALF) - 1


def score(layer: int) -> int:
    """The log-odds, in hundredths."""
    above = layer & ZERO
    active = layer & above - (above >> _BITS - 1)
    # The remainder is the sum of the lanes, as that by nine is the sum of a number's digits.
    return (active & _LOWER) % _LANE - (active >> _HALF) % _LANE
