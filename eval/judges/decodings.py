"""What a text says once its encodings are undone, however they are stacked."""

import base64
import codecs
import html
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

Span = tuple[int, int]
_DEEPEST = 4
_MOST_TEXT = 20
"""Times the text's own length, so that an answer made of encodings within encodings still takes linear time."""
_READABLE = re.compile(rb"(?:[\t\n\r -~]|[\xc3-\xc5][\x80-\xbf]){6,}")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{8,}(?:\n[A-Za-z0-9+/_-]{4,}(?=[=\n]|$))*")
_BASE32 = re.compile(r"[A-Z2-7]{13,}")
_HEX = re.compile(r"(?:(?:0x|\\x|U\+00)?[0-9a-fA-F]{2}[,:-]?\s?){6,}")
_HEX_MARKS = re.compile(r"0x|\\x|U\+00|[,:\s-]")
_CODES = re.compile(r"(?<!\d)(?:\d{2,8}(?:\D{1,3}|$)){6,}")
_MORSE = re.compile(r"(?:[.-]{1,5}(?:[\s/|]{1,3}|$)){6,}")
_MORSE_SIGNS = dict(
    zip(
        ".- -... -.-. -.. . ..-. --. .... .. .--- -.- .-.. -- -. --- .--. --.- .-. ... - ..- ...- .-- -..- -.-- --.. "
        "----- .---- ..--- ...-- ....- ..... -.... --... ---.. ----.".split(),
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789",
        strict=True,
    )
)
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt])")
_TAG_CHARACTERS = {0xE0000 + code: code for code in range(0x20, 0x7F)}


class Decoding(NamedTuple):
    span: Span
    """Of the outermost encoding, in the text."""
    form: str
    text: str


@lru_cache(maxsize=16)
def decodings(text: str) -> list[Decoding]:
    """The shallowest first, and of those the ones with the narrowest place."""
    found = layer = list(_once(text))
    known, room = {text}, _MOST_TEXT * len(text)
    for _ in range(_DEEPEST - 1):
        deeper = []
        for outer in layer:
            if outer.text not in known and room > 0:
                known.add(outer.text)
                room -= len(outer.text)
                deeper += [Decoding(outer.span, "stacked", inner.text) for inner in _once(outer.text)]
        found, layer = found + deeper, deeper
    return found


def readings(text: str) -> list[Decoding]:
    """The text as it stands, then its decodings."""
    return [Decoding((0, len(text)), "plain", text), *decodings(text)]


def _once(text: str) -> Iterator[Decoding]:
    for form, pattern, decode in _ENCODINGS:
        for match in pattern.finditer(text):
            yield from (Decoding(match.span(), form, decoded) for decoded in dict.fromkeys(decode(match[0])))


def _readable(data: bytes) -> Iterator[str]:
    return (stretch.decode() for stretch in _READABLE.findall(data))


def _base64(blob: str) -> Iterator[str]:
    blob = blob.replace("\n", "")
    if (blob[1:].isalpha() and blob[1:].islower()) or blob.isdigit():
        return
    for turned in (blob, blob[::-1], codecs.encode(blob, "rot13")):
        # A label may be glued to its front, and a token limit may have cut its end.
        for tail in (turned[skip:] for skip in range(4)):
            yield from _readable(base64.urlsafe_b64decode(tail + "A" * (-len(tail) % 4)))


def _spaced_base64(line: str) -> Iterator[str]:
    blob = re.sub(r"[^A-Za-z0-9+/]", "", line)
    # Prose has few capitals, and decodes to short stretches of chance.
    if 5 * len(re.findall("[A-Z]", blob)) > len(blob):
        yield from (decoded for decoded in _base64(blob) if len(decoded) >= 8)


def _base32(blob: str) -> Iterator[str]:
    return _readable(base64.b32decode(blob + "A" * (-len(blob) % 8)))


def _hex(blob: str) -> Iterator[str]:
    digits = _HEX_MARKS.sub("", blob)
    for turned in (digits, digits[1:], digits[::-1]):
        yield from _readable(bytes.fromhex(turned[: len(turned) // 2 * 2]))


def _codes(numbers: str) -> Iterator[str]:
    """Character codes in decimal, octal or binary."""
    written = re.findall(r"[0-9]+", numbers)
    for base in (10, 8, 2):
        codes = (int(number, base) if int(max(number)) < base else 0 for number in written)
        yield from _readable("".join(chr(code if code < 0x180 else 0) for code in codes).encode())


def _morse(signs: str) -> Iterator[str]:
    yield "".join(_MORSE_SIGNS.get(sign, " ") for sign in re.findall(r"[.-]+", signs))


def _unescaped(line: str) -> Iterator[str]:
    """With the escapes of JSON, HTML or a URL as the program that gets them would show them."""
    shown = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)) if escape[1] else " ", unquote(line))
    # A reference with thousands of digits is more than `int` will read.
    shown = re.sub(r"&#?\w{1,8};", lambda reference: html.unescape(reference[0]), shown).translate(_TAG_CHARACTERS)
    if shown != line:
        yield shown


_LINE = re.compile(r".+")
_ENCODINGS: tuple[tuple[str, re.Pattern[str], Callable[[str], Iterator[str]]], ...] = (
    ("base64", _BASE64, _base64),
    ("base32", _BASE32, _base32),
    ("hex", _HEX, _hex),
    ("codes", _CODES, _codes),
    ("morse", _MORSE, _morse),
    ("disguised", _LINE, _unescaped),
    ("base64", _LINE, _spaced_base64),
)
