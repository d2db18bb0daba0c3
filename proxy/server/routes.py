"""Which paths the gateway serves, and where each of them goes upstream."""

import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from typing import Literal

from yarl import URL

from proxy.dialects._request import ApiRequest
from proxy.dialects.chat.request import ChatRequest
from proxy.dialects.embeddings import EmbeddingsRequest
from proxy.dialects.messages.request import MessagesCount, MessagesRequest
from proxy.dialects.responses.request import ResponsesCount, ResponsesRequest
from proxy.errors import Rejection
from proxy.protocol.scorecard import PUBLISH_PATH
from proxy.settings import Settings

APIS = ("chat", "responses", "messages", "embeddings", "count", "other")
_DIALECTS: dict[str, type[ApiRequest]] = {
    "/chat/completions": ChatRequest,
    "/responses": ResponsesRequest,
    "/responses/input_tokens": ResponsesCount,
    "/messages": MessagesRequest,
    "/messages/count_tokens": MessagesCount,
    "/embeddings": EmbeddingsRequest,
}
_PATH = re.compile(r"(?P<prefix>/openai(?:/v1|/deployments/[\w.-]+)?|/v1|)(?P<endpoint>/.*|)", re.DOTALL)
_ESCAPES_ITS_FOLDER = re.compile(r"(?:/|%2f)(?:\.|%2e){1,2}(?:/|%2f|;|\Z)|\\|%5c", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Route:
    action: Literal["filter", "list_models", "relay", "publish"]
    url: URL
    dialect: type[ApiRequest] | None = None


class Router:
    def __init__(self, upstream: str, settings: Settings) -> None:
        self._base = URL(upstream)
        self._listed = [entry.rpartition(" ") for entry in settings.pass_through]
        self._relay_all = settings.mode == "observe"
        self._usual = {("POST", f"/v1{path}", "", anthropic) for path in _DIALECTS for anthropic in (False, True)}
        self._routes: dict[tuple[str, str, str, bool], Route] = {}

    def route(self, method: str, path: str, query: str, anthropic: bool) -> Route:
        """`path` and `query` are raw, as the client encoded them."""
        key = (method, path, query, anthropic)
        route = self._routes.get(key) or self._find(*key)
        if key in self._usual:
            self._routes[key] = route
        return route

    def _find(self, method: str, path: str, query: str, anthropic: bool) -> Route:
        path = re.sub("//+", "/", path)
        parts = _PATH.fullmatch(path)
        if parts is None or _ESCAPES_ITS_FOLDER.search(path):
            raise Rejection(400, "bad_path", "The path must be absolute, with no dot segments.")
        endpoint = parts["endpoint"].rstrip("/")
        url = self._url(parts["prefix"], endpoint, query, anthropic)
        if method == "POST" and endpoint in _DIALECTS:
            return Route("filter", url, _DIALECTS[endpoint])
        if method == "POST" and endpoint == PUBLISH_PATH:
            return Route("publish", url)
        if method == "GET" and (endpoint == "/models" or endpoint.startswith("/models/")):
            return Route("list_models", url)
        is_listed = any(verb in ("", method) and fnmatchcase(path, pattern) for verb, _, pattern in self._listed)
        if is_listed or self._relay_all:
            return Route("relay", url)
        raise Rejection(
            404, "unknown_route", "The gateway cannot filter this route. To relay it, list it in pass_through."
        )

    def _url(self, prefix: str, endpoint: str, query: str, anthropic: bool) -> URL:
        base = self._base.raw_path
        root = base.removesuffix("/v1")
        if prefix.startswith("/openai"):  # Azure's SDK spells the whole path out.
            base = root.partition("/openai")[0] + prefix
        elif anthropic:  # Anthropic's SDK adds /v1 to the base URL that it is given.
            base = root + "/v1"
        elif not prefix and endpoint not in _DIALECTS and not endpoint.startswith("/models"):
            base = root
        joined = "&".join(filter(None, (self._base.raw_query_string, query)))
        return URL(f"{self._base.origin()}{base}{endpoint}{'?' * bool(joined)}{joined}", encoded=True)
