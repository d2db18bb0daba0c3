"""Who is calling, which app their key opens, and which of their headers go upstream."""

import base64
import contextlib
import hashlib
import hmac
from collections.abc import Awaitable, Callable, Mapping

import orjson

from proxy.caller import Caller
from proxy.errors import Rejection
from proxy.protocol import proof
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


class Access:
    def __init__(self, settings: Settings, apps: Mapping[str, Settings]) -> None:
        self.admin_token = settings.admin_token.get_secret_value() if settings.admin_token else ""
        self._apps = apps
        self._by_key: dict[bytes, list[str]] = {}
        """The apps that a key opens. They differ in nothing but their name, and the first is the default."""
        for name, app in apps.items():
            for key in app.gateway_keys:
                self._by_key.setdefault(_digest(key.get_secret_value()), []).append(name)
        self._dropped = _NOT_UPSTREAM.union(_KEY_HEADERS) if self._by_key else _NOT_UPSTREAM

    async def is_admin(self, headers: Mapping[str, str], read_body: Callable[[], Awaitable[bytes]]) -> bool:
        if signed := proof.signed_digest(self.admin_token, headers):
            proof.check_body(signed, await read_body())
            return True
        token = headers.get(ADMIN_HEADER)
        if token is not None and not hmac.compare_digest(_digest(token), _digest(self.admin_token)):
            message = "The admin token is wrong. Set TRSECEVAL_ADMIN_TOKEN to the gateway's."
            raise Rejection(401, "bad_admin_token", message)
        return token is not None

    def caller(self, headers: Mapping[str, str], *, is_admin: bool) -> Caller:
        keys = [_without_scheme(headers[name]) for name in _KEY_HEADERS if name in headers]
        if self._by_key:
            # A look-up by digest takes no longer for a key that is nearly right.
            keys = [key for key in keys if _digest(key) in self._by_key]
            opened = {tuple(self._by_key[_digest(key)]) for key in keys}
            if len(opened) != 1:
                raise Rejection(401, "bad_key", "This gateway needs one of its gateway_keys as the API key.")
            names, identities = opened.pop(), keys
        else:
            names, identities = tuple(self._apps), [_identity(key) for key in keys]
        app = asked if (asked := headers.get(APP_HEADER, "")) in names else names[0]
        upstream_key = self._apps[app].upstream_key
        return Caller(
            scope=_digest("\n".join([app, *identities])),
            credentials=(*keys, upstream_key.get_secret_value() if upstream_key else ""),
            is_admin=is_admin,
            session=headers.get(SESSION_HEADER),
            app=app,
            identity=identities[0] if identities else "",
        )

    def upstream_headers(self, headers: Mapping[str, str], app: str) -> Headers:
        forwarded = _without(headers, self._dropped)
        if secret := self._apps[app].upstream_key:
            # The caller's SDK knows which header its API wants.
            name, key = next(name for name in _KEY_HEADERS if name in headers), secret.get_secret_value()
            forwarded.append((name, f"Bearer {key}" if name == "authorization" else key))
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


def _identity(key: str) -> str:
    """A JWT stands for its issuer and subject, so that a refreshed one keeps its conversations.

    It is not verified here. Nothing stored reaches a client, or is changed, before the upstream has accepted it.
    """
    if key.startswith("eyJ") and key.count(".") == 2:
        with contextlib.suppress(ValueError, LookupError, TypeError):
            claims = orjson.loads(base64.urlsafe_b64decode(key.split(".")[1] + "=="))
            if claims["iss"] and claims["sub"]:
                # No header can hold a line break, so no plain key can pass for this.
                return f"\r{claims['iss']!a} {claims['sub']!a}"
    return key
