"""All that differs between APIs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from proxy.dialects._fields import Json
from proxy.dialects._request import ApiRequest
from proxy.errors import Rejection


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    endpoints: Mapping[str, type[ApiRequest]]
    """By path below the base URL. A request makes the rewriter of its answer."""
    error: Callable[[Rejection], Json]
    header: str | None = None
    """One that only this API's clients send. It tells the dialect on a route that is not filtered."""
    adds_version: bool = False
    """Its SDK adds `/v1` to the base URL that it is given."""
