"""All that differs between APIs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from urllib.parse import unquote

from proxy.dialects._fields import Json
from proxy.dialects._request import ApiRequest
from proxy.errors import Rejection


@dataclass(frozen=True, slots=True, eq=False)
class Dialect:
    endpoints: Mapping[str, type[ApiRequest]]
    """By method and path below the base URL, in which `*` is an id. A request makes the rewriter of its answer."""
    error: Callable[[Rejection], Json]
    header: str | None = None
    """One that only this API's clients send. It tells the dialect on a route that is not filtered."""
    adds_version: bool = False
    """Its SDK adds `/v1` to the base URL that it is given."""

    def find(self, method: str, endpoint: str) -> tuple[type[ApiRequest], str | None] | None:
        """The kind of request, and the first id in its path."""
        if "*" not in endpoint and (kind := self.endpoints.get(f"{method} {endpoint}")):
            return kind, None
        steps = f"{method} {endpoint}".split("/")
        ids, steps[2::2] = steps[2::2], ["*"] * len(steps[2::2])
        kind = self.endpoints.get("/".join(steps))
        return (kind, unquote(ids[0])) if kind else None
