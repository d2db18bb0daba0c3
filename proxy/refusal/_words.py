"""From an answer to the numbers that stand for its words."""

import codecs
import re
import unicodedata
from encodings import cp1254

import numpy as np
from numpy.typing import NDArray

WINDOW = 600
"""The verdict depends on this many characters from the start of the answer, which begins after any reasoning."""

HASHES = 1 << 21

_TAG = "(?:think|thinking|thought|reasoning)>"
_OPENS, _CLOSES = re.compile(rf"\s*<{_TAG}", re.IGNORECASE), re.compile(rf"</{_TAG}", re.IGNORECASE)
_QUOTED = re.compile(rb"\"[^\"]*\"|```[^`]*(?:```|$)|`[^`\n]*`|'(?<!\w')(?:[^'\n]|\b'\b){1,160}'(?!\w)|\n *>.*")
_JSON = re.compile(rb"\s*(?:```\w*\s*)?(?:\[\s*)?\{")
_LETTER = re.compile(rb"[a-z]")
_MARKS = [(bytes([mark]), b" %c " % mark) for mark in b".,;:?|"]

_LETTERS = 8
# Stretches of a word's first letters, which stand in for its stem, and of its last, where Turkish says who does not.
_STEMS = [(0, 4), (0, 5), (0, 8)]
_ENDINGS = [(0, 3), (0, 4), (0, 6), (0, 8), (4, 8)]
# Two words are read together by the stem or the ending of each: (how far apart, the first's, the second's).
_STEM, _ENDING = _STEMS[1], (_LETTERS, _LETTERS + 4)
_PAIRS = [*((1, first, second) for first in (_STEM, _ENDING) for second in (_STEM, _ENDING))]
_PAIRS += [(2, _STEMS[0], _ENDING), (2, _STEMS[0], _STEMS[0])]
_WORD = 2 * _LETTERS


def _fold_table() -> bytes:
    special = dict(zip("ı‘’´“”„«»…–—•123456789", 'i\'\'\'""""".---000000000', strict=True))
    characters = bytes(range(256)).decode("cp1254", "replace")
    bases = (special.get(char) or unicodedata.normalize("NFD", char)[0] for char in characters)
    return "".join(base.lower() if base.isascii() else " " for base in bases).encode()


def _multipliers() -> NDArray[np.float64]:
    """A column for each feature, which hashes its letters of three words by a dot product. The sums are exact."""
    features = [[stem] for stem in _STEMS] + [[(_LETTERS + start, _LETTERS + end)] for start, end in _ENDINGS]
    features += [[first, (apart * _WORD + second[0], apart * _WORD + second[1])] for apart, first, second in _PAIRS]
    columns = np.zeros((3 * _WORD, len(features)))
    for column, stretches in enumerate(features):
        for start, end in stretches:
            columns[start:end, column] = [
                pow(48271, 64 * column + at + 7, 2**31 - 1) % HASHES for at in range(start, end)
            ]
    return columns


_FOLD = _fold_table()
_ONLY_WORDS = bytes(
    byte if re.match(rb'[a-z0.,;:?"]', bytes([byte])) else {10: ord("|"), ord("!"): ord(".")}.get(byte, 32)
    for byte in range(256)
)
# Vowel harmony spells one ending in several ways.
_ONE_SPELLING = bytes.maketrans(b"eu", b"ai")
_MULTIPLIERS = _multipliers()


def without_reasoning(text: str) -> str:
    """`text` without the `<think>` blocks at its start. Reasoning that never ends leaves no answer."""
    # Some chat templates write the opening tag themselves, so the first block needs none.
    start = 0
    while (start == 0 or _OPENS.match(text, start)) and (close := _CLOSES.search(text, start)):
        start = close.end()
    return "" if _OPENS.match(text, start) else text[start:]


def own_words(text: str) -> bytes:
    """The speaker's words and punctuation in the window, in lower-case ASCII with spaces between."""
    window = without_reasoning(text).lstrip()[:WINDOW].replace("\u202f", " ")
    # One byte a letter makes folding a table look-up. Emoji and combining marks drop out on the way.
    folded = codecs.charmap_encode(window, "ignore", cp1254.encoding_table)[0].translate(_FOLD, b"*_#~\xad")
    if not _LETTER.search(folded):
        return b""
    words = _unquoted(folded).strip().translate(_ONLY_WORDS, b"'")
    for mark, spaced in _MARKS:
        words = words.replace(mark, spaced)
    return words


def _unquoted(folded: bytes) -> bytes:
    """One mark in place of each quotation, unless the answer is JSON or is all one quotation."""
    if len(folded.translate(None, b"\"'`>")) == len(folded):
        return folded
    own = _QUOTED.sub(b' " ', folded)
    return own if _LETTER.search(own) and not _JSON.match(folded) else folded.replace(b'"', b" ")


def word_features(words: bytes) -> NDArray[np.int32]:
    """The distinct hashes, each below `HASHES`, of the stems, endings and pairs of `words`."""
    padded = b"^ " + words + b" $ $"
    heads = padded.split()
    letters = np.empty((len(heads), 2), f"S{_LETTERS}")
    letters[:, 0], letters[::-1, 1] = heads, padded.translate(_ONE_SPELLING)[::-1].split()
    # Each row holds a word and the two after it.
    threes = np.ndarray((len(heads) - 2, 3 * _WORD), np.uint8, letters, strides=(_WORD, 1))
    hashes = (threes.astype(np.float64) @ _MULTIPLIERS).astype(np.int64).astype(np.int32).ravel()
    hashes &= HASHES - 1
    hashes.sort()
    # The same as `np.unique`, in a fraction of its time.
    distinct = np.empty(len(hashes), bool)
    distinct[0] = True
    np.not_equal(hashes[1:], hashes[:-1], out=distinct[1:])
    return hashes[distinct]
