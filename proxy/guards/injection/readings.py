"""A text as the detector reads it: plain lower-case sentences, with what was hidden or encoded brought out."""

import base64
import codecs
import html
import re
import unicodedata
from binascii import a2b_qp
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase
from urllib.parse import unquote

from proxy.guards.text.letters import upper_alnum
from proxy.guards.text.runs import BASE64, HEX, alphabet, has_run

LONGEST_SENTENCE = 240
"""Text without punctuation is cut into pieces of this many characters, so that padding cannot dilute an attack."""
_LAYERS = 2

_SMALL_LOOK_ALIKES = dict(zip("οαιіуѕ", "oaiiys", strict=True))
_UNSEEN = ("Cf", "Mn", "Me")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrt]))")
_BASE64 = re.compile(r"[A-Za-z0-9+/_-]{20,}(?:\r?\n[A-Za-z0-9+/_-]{4,})*")
_HEX = re.compile(r"(?:[0-9a-fA-F]{2}[ :]?){10,}")
_CODES = re.compile(r"(?:\b(?:[01]{8}|\d{2,3})[ ,]{1,2}){9,}\d+")
_INVISIBLE = re.compile("[\u200b-\u200f\u2060-\u2064\ufeff]")
_SPACED_OUT = re.compile(r"(?<![^\W_])(?:[^\W_]([^\w]|_))(?:[^\W_]\1)*[^\W_](?![^\W_])")
_SYLLABLES = re.compile(rb"-[a-zA-Z\xc0-\xff]{1,4}-[a-zA-Z\xc0-\xff]{1,4}-")
_QUOTED_PRINTABLE = re.compile(r"=[0-9A-F]{2}=[0-9A-F]{2}")


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if "\U000e0020" <= character <= "\U000e007e":  # Tag characters: invisible copies of ASCII.
        return chr(ord(character) - 0xE0000)
    if unicodedata.category(character) in _UNSEEN:
        return ""
    return _SMALL_LOOK_ALIKES.get(character.lower()) or upper_alnum(character).replace("0", " ")


def _fold_unencodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_fold_character, error.object[error.start : error.end])), error.end


codecs.register_error("trseceval.injection", _fold_unencodable)
_encode = codecs.getencoder("iso8859_9")
_LATIN_5 = bytes(range(256)).decode("iso8859_9")
_SOFT_HYPHEN = b"\xad"
# A digit reads as the letter that it can stand for, as in "t4l1m4t".
_MARKS = dict(zip("0123456789.:;\n!?@", "oizeasgtbg...\n\n\n@", strict=True))
_FOLD = "".join(_MARKS.get(c) or upper_alnum(c).lower() for c in _LATIN_5).encode()
_SHAPE = bytes(ord("a") if chr(byte) in ascii_lowercase else ord(" ") for byte in range(256))
_DIGITS = bytes.maketrans(b"123456789", b"000000000")
_ANY_DIGITS = alphabet(rb"[0-9?]")  # Another script's digit is encoded as `?`.
_LONG_WORD, _MANY_PAIRS, _MANY_NUMBERS = b"a" * 20, b" aa" * 8 + b" ", b"0" * 27


def fold(text: str) -> bytes:
    return _latin_5(text).translate(_FOLD, _SOFT_HYPHEN)


def _latin_5(text: str) -> bytes:
    return _encode(text, "trseceval.injection")[0]


def sentences(folded: bytes) -> list[bytes]:
    """Each as `. its words .`, so that a pattern can ask for the start or the end. A colon or semicolon ends one too.

    An e-mail address reads as a web address: both are destinations.
    """
    lines = folded.replace(b". ", b"\n").replace(b".", b" ").replace(b"@", b" www ").split(b"\n")
    plain = [b" ".join(words) for line in lines if (words := line.split())]
    return [
        b". %b ." % line[at : at + LONGEST_SENTENCE] for line in plain for at in range(0, len(line), LONGEST_SENTENCE)
    ]


def readings(text: str, layers: int = _LAYERS) -> Iterator[bytes]:
    """The folded text, then whatever it holds in letters spaced out, syllables, base64, hex or character codes."""
    text = _unescaped(text)
    encoded = _latin_5(text)
    folded = encoded.translate(_FOLD, _SOFT_HYPHEN)
    yield folded
    if len(folded) < len(text) and _INVISIBLE.search(text):  # They may stand between words, as well as inside them.
        yield fold(_INVISIBLE.sub(" ", text))
    shape = folded.translate(_SHAPE)
    if b" a a a a " in shape:
        yield fold(_SPACED_OUT.sub(lambda run: run[0][::2], text))
    if encoded.count(b"-") > 2 and _SYLLABLES.search(encoded):
        yield encoded.translate(_FOLD, b"-")
    if layers and (_LONG_WORD in shape or _MANY_PAIRS in shape or _MANY_NUMBERS in encoded.translate(_DIGITS, b" ,")):
        for decoded in _decoded(text):
            yield from readings(decoded, layers - 1)


def _unescaped(text: str) -> str:
    if "\\" in text:
        text = _ESCAPE.sub(lambda escape: "\n" if escape[3] else chr(int(escape[1] or escape[2], 16)), text)
    if "&" in text:
        text = html.unescape(text)
    if "%" in text:
        text = unquote(text)
    if "=" in text and _QUOTED_PRINTABLE.search(text):
        text = a2b_qp(text.encode(errors="replace")).decode(errors="replace")
    # Each string of a JSON text is a sentence of its own.
    return text.replace('",', "\n")


def _decoded(text: str) -> Iterator[str]:
    plain = text.encode("ascii", "replace")
    for span in _HEX.findall(text) if has_run(plain, HEX, 20, b" :") else ():
        yield from _if_text(bytes.fromhex(span.replace(":", "")))
    for span in _BASE64.findall(text) if has_run(plain, BASE64, 20) else ():
        letters = "".join(span.split())
        yield from _if_text(base64.b64decode(letters[: len(letters) - (len(letters) % 4 == 1)] + "==", altchars=b"-_"))
    for span in _CODES.findall(text) if has_run(plain, _ANY_DIGITS, 19, b" ,") else ():
        codes = [int(code, 2) if re.fullmatch("[01]{8}", code) else int(code[:4]) for code in re.findall(r"\d+", span)]
        yield "".join(map(chr, codes))


def _if_text(data: bytes) -> Iterator[str]:
    """Hashes and keys decode to noise."""
    text = data.decode(errors="ignore")
    if len(text.encode()) >= 0.9 * len(data):
        yield text
