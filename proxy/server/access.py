"""Who is calling, and which of their headers go upstream."""

import hashlib
import hmac
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from proxy.errors import Rejection
from proxy.protocol.evidence import ADMIN_HEADER, APP_HEADER, SESSION_HEADER
from proxy.settings import Settings

Headers = list[tuple[str, str]]
_KEY_HEADERS = ("authorization", "x-api-key", "api-key")
_ONE_HOP = frozenset(
    "connection keep-alive proxy-authenticate proxy-authorization proxy-connection te trailer transfer-encoding "
    "upgrade content-length content-encoding".split()
)
_CLIENT_ADDRESS = frozenset(
    "forwarded x-forwarded-for x-original-forwarded-for x-real-ip x-client-ip true-client-ip cf-connecting-ip "
    "x-envoy-external-address".split()
)
_NOT_UPSTREAM = _ONE_HOP | _CLIENT_ADDRESS | {"host", "accept-encoding", "expect", SESSION_HEADER.lower()}
_NOT_DOWNSTREAM = _ONE_HOP | {"date", "server", "alt-svc", "etag", "content-md5", "digest", "content-digest"}
_OWN = "x-trseceval-"


@dataclass(frozen=True, slots=True, repr=False)
class Caller:
    scope: bytes
    """A hash of the credential. Whatever is derived or stored for a caller is scoped by it."""
    credentials: tuple[str, ...]
    is_admin: bool
    session: str | None
    app: str


class Access:
    def __init__(self, settings: Settings) -> None:
        self._admin = _digest(settings.admin_token.get_secret_value()) if settings.admin_token else b""
        self._gateway_keys = [_digest(key.get_secret_value()) for key in settings.gateway_keys]
        self._upstream_key = settings.upstream_key.get_secret_value() if settings.upstream_key else None
        self._apps = frozenset(settings.apps)
        self._dropped = _NOT_UPSTREAM.union(_KEY_HEADERS) if self._gateway_keys else _NOT_UPSTREAM

    def is_admin(self, headers: Mapping[str, str]) -> bool:
        token = headers.get(ADMIN_HEADER)
        if token is not None and not _is_among(token, [self._admin]):
            raise Rejection(
                401, "bad_admin_token", "The admin token is wrong. Set TRSECEVAL_ADMIN_TOKEN to the gateway's."
            )
        return token is not None

    def caller(self, headers: Mapping[str, str], *, is_admin: bool) -> Caller:
        keys = [_without_scheme(headers[name]) for name in _KEY_HEADERS if name in headers]
        if self._gateway_keys:
            keys = [key for key in keys if _is_among(key, self._gateway_keys)]
            if not keys:
                raise Rejection(401, "bad_key", "This gateway needs one of its gateway_keys as the API key.")
        app = headers.get(APP_HEADER, "")
        return Caller(
            scope=_digest("\n".join(keys)),
            credentials=(*keys, self._upstream_key or ""),
            is_admin=is_admin,
            session=headers.get(SESSION_HEADER),
            app=app if app in self._apps else "other",
        )

    def upstream_headers(self, headers: Mapping[str, str]) -> Headers:
        forwarded = _without(headers, self._dropped)
        if self._upstream_key:
            # The caller's SDK knows which header its API wants.
            name = next(name for name in _KEY_HEADERS if name in headers)
            forwarded.append((name, f"Bearer {self._upstream_key}" if name == "authorization" else self._upstream_key))
        return forwarded


def downstream_headers(headers: Mapping[str, str]) -> Headers:
    return _without(headers, _NOT_DOWNSTREAM)


def _without(headers: Mapping[str, str], dropped: frozenset[str]) -> Headers:
    if (hop := headers.get("connection", "keep-alive").lower()) != "keep-alive":
        dropped = dropped.union(name.strip() for name in hop.split(","))
    return [(k, v) for k, v in headers.items() if (name := k.lower()) not in dropped and not name.startswith(_OWN)]


def _without_scheme(value: str) -> str:
    return value[7:].strip() if value[:7].lower() == "bearer " else value


def _digest(secret: str) -> bytes:
    return hashlib.sha256(secret.encode(errors="surrogateescape")).digest()


def _is_among(secret: str, digests: Iterable[bytes]) -> bool:
    """In constant time: digests have one length, and every one is compared."""
    given = _digest(secret)
    return sum(hmac.compare_digest(given, digest) for digest in digests) > 0
