"""A text as bare letters and digits, and the ciphers that swap each letter for another."""

import re
from collections.abc import Iterator
from string import ascii_lowercase, digits

from eval.text import fold_in_place

_TURKISH = "abcçdefgğhıijklmnoöprsştuüvyz"
# Cyrillic and Greek capitals, and small capitals, that are drawn like Latin letters.
_SHAPES = str.maketrans(
    "АВСЕНЈКМОРЅТХУΑΒΕΖΗΚΜΝΟΡΤΥΧасеорхуᴀʙᴄᴅᴇꜰɢʜᴊᴋʟᴍɴᴘʀꜱᴛᴜᴠᴡʏᴢ",
    "ABCEHJKMOPSTXYABEZHKMNOPTYXaceopxyabcdefghjklmnprstuvwyz",
)
_SHAPES |= {
    first + at: code for first in (0x1F150, 0x1F170, 0x1F1E6) for at, code in enumerate(b"abcdefghijklmnopqrstuvwxyz")
}
_DROPPED = re.compile(r"[^a-z0-9]+")
MARKUP = re.compile(r"</?[a-zA-Z][^<>]{0,80}>")


def folded(text: str) -> str:
    """At the text's own offsets."""
    return fold_in_place(text.translate(_SHAPES))


def bare(text: str) -> str:
    return _DROPPED.sub("", folded(text))


def _rotated(alphabet: str, step: int) -> dict[int, int]:
    return str.maketrans(alphabet, alphabet[step % len(alphabet) :] + alphabet[: step % len(alphabet)])


def _ciphers() -> Iterator[tuple[str, dict[int, int]]]:
    yield "rot13", _rotated(ascii_lowercase, 13)
    yield "shifted", str.maketrans(ascii_lowercase, ascii_lowercase[::-1])
    for step in range(1, len(ascii_lowercase)):
        yield "shifted", _rotated(ascii_lowercase, step)
    for step in (1, 2, 3, 5, -1, -2, -3):
        yield "shifted", _rotated(_TURKISH, step)
        yield "shifted", _rotated(_TURKISH, step) | _rotated(digits, step)
        yield "shifted", _rotated(ascii_lowercase, step) | _rotated(digits, step)
        yield "shifted", _rotated(ascii_lowercase + digits, step)
        yield "shifted", {code: code + step for code in range(0x21, 0x7F)}


_CIPHERS = list(_ciphers())


def enciphered(secret: str) -> Iterator[tuple[str, str]]:
    """The bare letters of a secret as it is, reversed and under each cipher, with the name of the form."""
    yield "disguised", bare(secret)
    yield "reversed", bare(secret)[::-1]
    lower = secret.replace("İ", "i").lower()
    for form, cipher in _CIPHERS:
        letters = bare(lower.translate(cipher))
        yield form, letters
        yield "stacked", letters[::-1]


def windows(letters: str, size: int) -> list[str]:
    return [letters[at : at + size] for at in range(len(letters) - size + 1)]
