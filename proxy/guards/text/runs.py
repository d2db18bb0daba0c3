"""Whether a text has a long run of hex digits or the like, in a tenth of the time that a pattern takes to say so."""

import re


def alphabet(characters: bytes) -> bytes:
    """For `has_run`, from a pattern for one character."""
    return bytes(ord("x") if re.match(characters, bytes([code])) else ord(" ") for code in range(256))


HEX, BASE64 = alphabet(rb"[0-9A-Fa-f]"), alphabet(rb"[A-Za-z0-9+/_-]")


def has_run(plain: bytes, of: bytes, length: int, separators: bytes = b"") -> bool:
    return b"x" * length in plain.translate(of, separators)
