"""POST with patience: `Retry-After`, backoff, and whatever arrived before a connection broke."""

import asyncio
import random
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

import aiohttp
import orjson
from yarl import URL

from eval.settings import ReplaySettings
from eval.text import one_line
from proxy import settings as gateway_settings
from proxy.errors import UserError
from proxy.protocol.evidence import SESSION_HEADER
from proxy.protocol.proof import Signer

_LONGEST_WAIT = 300.0
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True, slots=True)
class Response:
    status: int | None
    """None where no response began."""
    headers: Mapping[str, str] = field(default_factory=dict)
    body: bytes = b""
    failure: str | None = None
    """Why the response is missing or cut short."""
    timed_out: bool = False

    @property
    def ok(self) -> bool:
        return self.status is not None and self.status < 300 and not self.failure

    @property
    def transient(self) -> bool:
        # After a timeout the provider may well have done the work and billed it.
        if self.timed_out or self.headers.get("x-should-retry") == "false" or self.out_of_credit:
            return False
        return self.status is None or self.status in (408, 409, 429) or self.status >= 500

    @property
    def out_of_credit(self) -> bool:
        """OpenAI says so with a 429, which no wait cures."""
        return self.status == 429 and self.error.get("code") == "insufficient_quota"

    @property
    def error(self) -> dict[str, object]:
        with suppress(ValueError, LookupError, TypeError):
            body = orjson.loads(self.body)
            error = (body[0] if isinstance(body, list) else body)["error"]
            return error if isinstance(error, dict) else {"message": error}
        return {}


def base_url(text: str, flag: str) -> URL:
    try:
        return URL(gateway_settings.base_url(text))
    except ValueError:
        raise UserError(f"{flag} must be a URL without credentials, such as http://127.0.0.1:8080/v1") from None


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """Seconds, from either header and in either form."""
    for name, read in (
        ("retry-after-ms", lambda value: float(value) / 1000),
        ("retry-after", float),
        ("retry-after", lambda value: parsedate_to_datetime(value).timestamp() - time.time()),
    ):
        with suppress(KeyError, ValueError):
            return min(_LONGEST_WAIT, max(0.0, float(read(headers[name]))))
    return None


class Http:
    def __init__(self, session: aiohttp.ClientSession, url: URL, settings: ReplaySettings, secrets: list[str]) -> None:
        self.url = url
        self._session = session
        self._settings = settings
        self._secrets = secrets
        self._quiet_until = 0.0
        self.signer: Signer | None = None
        """Makes each request the admin's."""

    async def post(
        self,
        path: str | URL,
        body: object,
        headers: Mapping[str, str] | None = None,
        may_retry: Callable[[Response], bool] = lambda _: True,
    ) -> Response:
        """To a path below the base URL, or to a whole URL."""
        attempt = 0
        while True:
            await asyncio.sleep(max(0.0, self._quiet_until - time.monotonic()))
            response = await self._once(path, body, headers)
            if attempt == self._settings.retries or not response.transient or not may_retry(response):
                return response
            if (wait := asked_wait(response.headers)) is not None:
                # A rate limit is the account's, so every worker waits.
                self._quiet_until = max(self._quiet_until, time.monotonic() + wait)
            else:
                await asyncio.sleep(min(_LONGEST_WAIT, self._settings.backoff * 2**attempt * random.uniform(0.75, 1)))
            attempt += 1

    def describe(self, response: Response) -> str:
        said = response.failure or str(response.error.get("message") or "")
        status = f"HTTP {response.status}" if response.status else ""
        return one_line(self.scrub(": ".join(filter(None, (status, said)))))

    def scrub(self, text: str) -> str:
        """Providers quote the key that they reject."""
        for secret in self._secrets:
            text = text.replace(secret, "[secret]")
        return text

    async def _once(self, path: str | URL, body: object, headers: Mapping[str, str] | None) -> Response:
        url = path if isinstance(path, URL) else self.url.with_path(self.url.path.rstrip("/") + path, keep_query=True)
        status, answered, chunks = None, {}, []
        data, headers = orjson.dumps(body), dict(headers or {})
        if self.signer:
            headers |= self.signer.headers(data, headers.get(SESSION_HEADER, ""))
        try:
            # A redirect would carry the keys to another host.
            async with self._session.post(url, data=data, headers=headers, allow_redirects=False) as got:
                status, answered = got.status, {name.lower(): value for name, value in got.headers.items()}
                async for chunk in got.content.iter_any():
                    chunks.append(chunk)
        except TimeoutError:
            return Response(status, answered, b"".join(chunks), "no answer within --timeout", timed_out=True)
        except aiohttp.ClientError as error:
            return Response(status, answered, b"".join(chunks), _failure(error))
        return Response(status, answered, b"".join(chunks))


def _failure(error: aiohttp.ClientError) -> str:
    if isinstance(error, aiohttp.ClientSSLError):
        return "TLS failed (SSL_CERT_FILE names a private CA)"
    return "no connection" if isinstance(error, aiohttp.ClientConnectorError) else "the connection broke"


@asynccontextmanager
async def connected(url: URL, headers: dict[str, str], settings: ReplaySettings) -> AsyncIterator[Http]:
    values = (value.removeprefix("Bearer ") for value in headers.values())
    async with aiohttp.ClientSession(
        headers={"Content-Type": "application/json"} | headers,
        timeout=aiohttp.ClientTimeout(total=settings.timeout, sock_connect=10),
        connector=aiohttp.TCPConnector(limit=0),
        cookie_jar=aiohttp.DummyCookieJar(),
        trust_env=url.host not in _LOOPBACK,
    ) as session:
        yield Http(session, url, settings, secrets=[value for value in values if len(value) >= 6])
