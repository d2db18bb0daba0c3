"""The trained linear models in `models/`. `python -m training.names` writes them."""

import gzip
from collections.abc import Iterable
from importlib.resources import files
from itertools import repeat
from typing import Any

import orjson

SCALE = 100
"""Weights are whole hundredths of a log-odds, so that a sum is exact and the same on every machine."""

_ZEROS = repeat(0)


def load(name: str) -> Any:
    return orjson.loads(gzip.decompress(files("recognizers_tr").joinpath("models", f"{name}.json.gz").read_bytes()))


def compact(numbers: dict[str, int]) -> dict[str | None, int]:
    """The same table with fewer reads of memory for a look-up, which in a large table cost more than all else.

    Equal numbers share one object. With a key that is no string, CPython keeps the hashes in the table itself, so a
    miss reads no key.
    """
    shared: dict[int, int] = {}
    table: dict[str | None, int] = {None: 0}
    table.update((key, shared.setdefault(number, number)) for key, number in numbers.items())
    return table


class Weights:
    __slots__ = ("_get",)

    def __init__(self, weights: dict[str, int]) -> None:
        self._get = compact(weights).get

    def score(self, features: Iterable[str]) -> int:
        return sum(map(self._get, features, _ZEROS))
