"""Which paths the gateway serves, and where each of them goes upstream."""

import re
from collections.abc import Container
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from yarl import URL

from proxy.dialects._dialect import Dialect
from proxy.dialects._request import ApiRequest
from proxy.dialects.registry import dialect_of
from proxy.errors import Rejection
from proxy.settings import Settings

_PATH = re.compile(r"(?P<prefix>/openai(?:/v1|/deployments/(?P<model>[\w.-]+))?|/v1|)(?P<endpoint>/.*|)", re.DOTALL)
_ESCAPES_ITS_FOLDER = re.compile(r"(?:/|%2f)(?:\.|%2e){1,2}(?:/|%2f|;|\Z)|\\|%5c", re.IGNORECASE)


class RequestLine(NamedTuple):
    """What a client asked for, whichever app it belongs to. The texts are raw, as the client encoded them."""

    method: str
    path: str
    prefix: str
    endpoint: str
    query: str
    model: str | None
    """Azure's paths name it."""
    dialect: Dialect


@dataclass(frozen=True, slots=True)
class Route:
    action: Literal["filter", "list_models", "relay", "unknown"]
    url: URL
    request: type[ApiRequest] | None = None
    named: str | None = None
    """The response or conversation in the path."""


def request_line(method: str, path: str, query: str, headers: Container[str]) -> RequestLine:
    path = re.sub("//+", "/", path)
    parts = _PATH.fullmatch(path)
    if parts is None or _ESCAPES_ITS_FOLDER.search(path):
        raise Rejection(400, "bad_path", "The path must be absolute, with no dot segments.")
    endpoint = parts["endpoint"].rstrip("/")
    dialect = dialect_of(method, endpoint, headers)
    return RequestLine(method, path, parts["prefix"], endpoint, query, parts["model"], dialect)


def unknown_route() -> Rejection:
    message = "The gateway cannot filter this route. Listed in pass_through, it is relayed with all its personal data."
    return Rejection(404, "unknown_route", message)


class Router:
    """One app's routes."""

    def __init__(self, upstream: str, settings: Settings) -> None:
        self._base = URL(upstream)
        self._listed = [entry.rpartition(" ") for entry in settings.pass_through]
        self._usual: dict[RequestLine, Route] = {}

    def route(self, line: RequestLine) -> Route:
        route = self._usual.get(line) or self._find(line)
        if route.request and line.path == f"/v1{line.endpoint}" and not (line.query or route.named):
            self._usual[line] = route
        return route

    def _find(self, line: RequestLine) -> Route:
        method, endpoint, url = line.method, line.endpoint, self._url(line)
        if found := line.dialect.find(method, endpoint):
            return Route("filter", url, *found)
        if method == "GET" and (endpoint == "/models" or endpoint.startswith("/models/")):
            return Route("list_models", url)
        is_listed = any(verb in ("", method) and fnmatchcase(line.path, pattern) for verb, _, pattern in self._listed)
        return Route("relay" if is_listed else "unknown", url)

    def _url(self, line: RequestLine) -> URL:
        base, endpoint = self._base.raw_path, line.endpoint
        root = base.removesuffix("/v1")
        if line.prefix.startswith("/openai"):  # Azure's SDK spells the whole path out.
            base = root.partition("/openai")[0] + line.prefix
        elif line.dialect.adds_version:
            base = root + "/v1"
        elif not (line.prefix or line.dialect.find(line.method, endpoint) or endpoint.startswith("/models")):
            base = root
        joined = "&".join(filter(None, (self._base.raw_query_string, line.query)))
        return URL(f"{self._base.origin()}{base}{endpoint}{'?' * bool(joined)}{joined}", encoded=True)
