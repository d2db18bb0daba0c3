"""The HTTP client that talks to the LLM API."""

import asyncio
import ssl
import time
import urllib.request
from collections.abc import AsyncIterator

import aiohttp
from yarl import URL

from proxy.errors import UpstreamFault, UserError
from proxy.pipeline.traits import UpstreamTraits
from proxy.server.access import Headers
from proxy.settings import Settings

Body = bytes | AsyncIterator[bytes] | None
FAILURES = (aiohttp.ClientError, TimeoutError)


def trusted_authorities(settings: Settings) -> ssl.SSLContext:
    context = ssl.create_default_context()
    try:
        if settings.upstream_ca:
            context.load_verify_locations(settings.upstream_ca)
    except OSError as error:
        raise UserError(f"cannot load upstream_ca {settings.upstream_ca}: {error.strerror}. Give a PEM file.") from None
    return context


class Upstream:
    def __init__(self, base: str, settings: Settings) -> None:
        url = URL(base)
        self.host = url.host
        # Looked up once: aiohttp's trust_env would do it on every request, and would send ~/.netrc upstream.
        bypassed = urllib.request.proxy_bypass(url.host_port_subcomponent or "")
        proxy = None if bypassed else urllib.request.getproxies().get(url.scheme)
        self._proxy = proxy if not proxy or "://" in proxy else f"http://{proxy}"
        # Reading the system's authorities takes 50 ms, at each start and reload and for each app.
        may_use_tls = url.scheme == "https" or self._proxy or settings.upstream_ca
        self._authorities: ssl.SSLContext | bool = trusted_authorities(settings) if may_use_tls else True
        self._timeouts = settings.timeouts
        self._session: aiohttp.ClientSession | None = None
        self.traits = UpstreamTraits()

    async def send(self, method: str, url: URL, headers: Headers, body: Body) -> aiohttp.ClientResponse:
        self._session = self._session or aiohttp.ClientSession(
            # Idle connections are dropped before the 5 s after which uvicorn and llama.cpp drop theirs.
            connector=aiohttp.TCPConnector(limit=0, ssl=self._authorities, keepalive_timeout=4),
            timeout=aiohttp.ClientTimeout(total=None, connect=self._timeouts.connect, sock_read=self._timeouts.idle),
            cookie_jar=aiohttp.DummyCookieJar(),
            proxy=self._proxy,
        )
        return await self._session.request(method, url, headers=headers, data=body, allow_redirects=False)

    async def close(self) -> None:
        if self._session:
            await self._session.close()


class StreamReads:
    """Applies `timeouts.idle` to a stream with one timer. aiohttp would set a new one for each chunk."""

    def __init__(self, answer: aiohttp.ClientResponse, idle: float) -> None:
        self._content, self._idle = answer.content, idle
        self._loop = asyncio.get_running_loop()
        self._waiting_since: float | None = None
        self._timer = self._loop.call_later(idle, self._check)
        if answer.connection and (protocol := answer.connection.protocol):
            protocol.read_timeout = None  # The connection's next request sets it again.
            protocol.start_timeout()

    async def next(self) -> bytes:
        """Empty at the end."""
        self._waiting_since = time.monotonic()
        data = await self._content.readany()
        self._waiting_since = None
        return data

    def close(self) -> None:
        self._timer.cancel()

    def _check(self) -> None:
        waited = 0 if self._waiting_since is None else time.monotonic() - self._waiting_since
        if waited < self._idle:
            self._timer = self._loop.call_later(self._idle - waited, self._check)
        else:
            self._content.set_exception(TimeoutError())


async def read(answer: aiohttp.ClientResponse, limit: int) -> bytes:
    """The body, or a little more than `limit` of it."""
    chunks, size = [], 0
    while size <= limit and (chunk := await answer.content.readany()):
        chunks.append(chunk)
        size += len(chunk)
    return b"".join(chunks)


def redirected() -> UpstreamFault:
    """The client's SDK would follow it, and send the unmasked body past the gateway."""
    message = "The upstream answered with a redirect. Set the gateway's upstream to the final URL."
    return UpstreamFault("upstream_redirect", message)


def fault(error: BaseException) -> UpstreamFault:
    """The library's own message is left out: it can quote the URL and the answer."""
    if isinstance(error, aiohttp.ClientSSLError):
        return UpstreamFault("upstream_tls", "TLS with the upstream failed. Check its URL, or set upstream_ca.")
    if isinstance(error, aiohttp.ClientProxyConnectionError | aiohttp.ClientHttpProxyError):
        return UpstreamFault("upstream_unreachable", "The proxy did not connect to the upstream. Check HTTPS_PROXY.")
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        return UpstreamFault("upstream_unreachable", "The gateway cannot reach the upstream. Check --upstream.")
    if isinstance(error, TimeoutError):
        return UpstreamFault("upstream_timeout", "The upstream was silent for longer than timeouts.idle.", 504)
    return UpstreamFault("upstream_broke_off", "The upstream broke the connection off.")
