"""Who sent a request."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, repr=False)
class Caller:
    scope: bytes
    """A hash of the app and the credential. Whatever is derived or stored for a caller is scoped by it."""
    credentials: tuple[str, ...]
    is_admin: bool
    session: str | None
    """What the application gave as `X-Session-Id`."""
    app: str
    identity: str = ""
    """Their key, or a JWT's issuer and subject."""
