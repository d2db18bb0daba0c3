"""How replay and a gateway show each other that they hold the admin token, without sending it.

Proof alone would not make it safe to send: a foreign server can pass a challenge on to the real gateway, and then
looks just like a reverse proxy. So the token never travels. Replay signs each request, and a signature is good for
that body and session, for a few minutes.
"""

import hashlib
import hmac
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field

from proxy.errors import Rejection
from proxy.protocol.evidence import SESSION_HEADER

PROOF_PATH = "/trseceval/proof"
"""POST here, below the gateway's base URL, with no key. The gateway answers with `prove`."""
SIGNATURE_HEADER = "X-Trseceval-Signature"
_GOOD_FOR_SECONDS = 300


def prove(token: str, challenge: bytes) -> bytes:
    """Only to a holder of the token: anyone else could use the proof to try guesses offline."""
    nonce, _, mac = challenge.decode(errors="replace").strip('"').partition(".")
    if not _same(mac, _mac(token, "challenge", nonce)):
        raise _wrong_token()
    now = str(int(time.time()))
    return f'"{now}.{_mac(token, "proof", nonce, now)}"'.encode()


def signed_digest(token: str, headers: Mapping[str, str]) -> str | None:
    """The digest of the body that the admin signed, for `check_body`. None for a request without a signature."""
    if SIGNATURE_HEADER not in headers:
        return None
    when, _, rest = headers[SIGNATURE_HEADER].partition(".")
    digest, _, mac = rest.partition(".")
    if not _same(mac, _mac(token, "request", when, digest, headers.get(SESSION_HEADER, ""))):
        raise _wrong_token()
    if abs(time.time() - int(when)) > _GOOD_FOR_SECONDS:
        raise Rejection(401, "bad_signature", "The signature has expired. Check the clocks of the gateway's replicas.")
    return digest


def check_body(digest: str | None, body: bytes) -> None:
    if digest is not None and digest != hashlib.sha256(body).hexdigest():
        raise Rejection(401, "bad_signature", "This is not the body that was signed. Let it through unchanged.")


@dataclass(frozen=True, slots=True)
class Signer:
    token: str = field(repr=False)
    clock_offset: float = 0
    """Signatures carry the gateway's time, so replay's clock may be wrong."""

    def headers(self, body: bytes, session: str = "") -> dict[str, str]:
        when, digest = str(int(time.time() + self.clock_offset)), hashlib.sha256(body).hexdigest()
        return {SIGNATURE_HEADER: f"{when}.{digest}.{_mac(self.token, 'request', when, digest, session)}"}


@dataclass(frozen=True, slots=True)
class Challenge:
    token: str = field(repr=False)
    nonce: str = field(default_factory=secrets.token_hex)

    @property
    def text(self) -> str:
        """Sent as a JSON string."""
        return f"{self.nonce}.{_mac(self.token, 'challenge', self.nonce)}"

    def signer(self, proof: bytes) -> Signer | None:
        """None unless a holder of the token answered this very challenge."""
        now, _, mac = proof.decode(errors="replace").strip('"').partition(".")
        if not _same(mac, _mac(self.token, "proof", self.nonce, now)):
            return None
        return Signer(self.token, int(now) - time.time())


def _mac(token: str, *parts: str) -> str:
    return hmac.digest(token.encode(errors="surrogateescape"), ascii(parts).encode(), "sha256").hex()


def _same(given: str, right: str) -> bool:
    return given.isascii() and hmac.compare_digest(given, right)


def _wrong_token() -> Rejection:
    return Rejection(401, "bad_admin_token", "The admin token is wrong. Set TRSECEVAL_ADMIN_TOKEN to the gateway's.")
