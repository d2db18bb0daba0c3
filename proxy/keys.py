"""Everything that is derived from the deployment secret, so that workers and restarts agree without a store."""

import hmac

CANARY_ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789"
CANARY_LENGTH = 16
_BASE32 = bytes(b"abcdefghijklmnopqrstuvwxyz234567"[byte % 32] for byte in range(256))


class Keys:
    def __init__(self, secret: str) -> None:
        self._keyed = hmac.new(secret.encode(), digestmod="sha256")

    def digest(self, purpose: bytes, *parts: bytes) -> bytes:
        """Only the last part may vary in length."""
        mac = self._keyed.copy()  # Setting the key up costs more than hashing a short message.
        mac.update(b"\0".join((purpose, *parts)))
        return mac.digest()

    def key_id(self, identity: str) -> str | None:
        """What the log calls a caller's credential."""
        return self.digest(b"key", identity.encode(errors="surrogateescape"))[:6].hex() if identity else None

    def canary(self, session: bytes) -> str:
        # No character repeats, so each one has a single place in the canary when it is spelled out.
        number = int.from_bytes(self.digest(b"canary", session))
        left = list(CANARY_ALPHABET)
        chosen = []
        for size in range(len(left), len(left) - CANARY_LENGTH, -1):
            number, index = divmod(number, size)
            chosen.append(left.pop(index))
        return "".join(chosen)

    def pseudonym(self, entity: str, canonical: str) -> str:
        """32 characters, of which a placeholder takes the first eight."""
        return self.digest(b"value", f"{entity}:{canonical}".encode()).translate(_BASE32).decode()
