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


class Weights:
    __slots__ = ("_get",)

    def __init__(self, weights: dict[str, int]) -> None:
        self._get = weights.get

    def score(self, features: Iterable[str]) -> int:
        return sum(map(self._get, features, _ZEROS))
