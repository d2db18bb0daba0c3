"""Text reduced to its letters and digits, so that case, separators and look-alikes hide nothing.

`upper_alnum` gives one character for each, so an offset in its result is an offset in the text.
"""

import codecs
import heapq
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from recognizers_tr._scan.folding import CODE_PAGE

GAP = " "
_FOREIGN = "0"
"""Stands for a letter of another script. No canary has a zero, so it breaks a match where a gap would not."""

_LOOK_ALIKES = dict(
    zip(
        "АВСЕНКМРТХУЅЈԚԜЗГПΑΒΕΖΗΚΜΝΡΤΥΧϹԀᴀʙᴄᴅᴇꜰɢʜᴊᴋʟᴍɴᴘꞯʀꜱᴛᴜᴠᴡʏᴢƊŁĐØ",
        "ABCEHKMPTXYSJQW3RNABEZHKMNPTYXCDABCDEFGHJKLMNPQRSTUVWYZDLDO",
        strict=True,
    )
) | {"ν": "V", "υ": "U", "ɡ": "G", "ɑ": "A", "һ": "H", "ѵ": "V"}
_NAMED = re.compile(r"(?:LATIN (?:CAPITAL|SMALL) LETTER|INDICATOR SYMBOL LETTER) ([A-Z])$")


@lru_cache(maxsize=4096)
def _fold_character(character: str) -> str:
    if "\U000e0020" <= character <= "\U000e007e":  # Tag characters: invisible copies of ASCII.
        character = chr(ord(character) - 0xE0000)
    if alike := _LOOK_ALIKES.get(character) or _LOOK_ALIKES.get(character.upper()):
        return alike
    plain = [c for c in unicodedata.normalize("NFKD", character.upper()) if c.isascii() and c.isalnum()]
    if len(plain) == 1:
        return plain[0].upper()
    if (digit := unicodedata.digit(character, None)) is not None:
        return str(digit)
    name = unicodedata.name(character, "")
    if named := _NAMED.search(name):
        return named[1]
    return _FOREIGN if character.isalpha() and "FILLER" not in name else " "


def _fold_unencodable(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    return "".join(map(_fold_character, error.object[error.start : error.end])), error.end


codecs.register_error("trseceval.fold", _fold_unencodable)
_TO_BYTES = codecs.charmap_build(CODE_PAGE)
_FOLD = "".join(map(_fold_character, CODE_PAGE)).encode()
_DIGITS_AS_LETTERS = bytes.maketrans(b"0123456789", b"OIZEASGTB9")


def in_code_page(text: str) -> bytes:
    """A byte for each character, and `?` for one that the code page lacks."""
    return codecs.charmap_encode(text, "replace", _TO_BYTES)[0]


def upper_alnum(text: str) -> str:
    """Upper-case ASCII letters and digits, with a gap for every other character."""
    return codecs.charmap_encode(text, "trseceval.fold", _TO_BYTES)[0].translate(_FOLD).decode()


def squeeze(folded: str) -> str:
    """Drop the gaps, and merge each digit with the letter that it can stand for."""
    return folded.encode().translate(_DIGITS_AS_LETTERS, b" ").decode()


def letters_only(text: str) -> str:
    return squeeze(upper_alnum(text))


@dataclass(slots=True, repr=False)
class Needle:
    """A skeleton of which any `run` characters in a row are a match."""

    form: str
    letters: str
    run: int

    def seed_places(self) -> range:
        """Every match holds one of the seeds, and other text seldom does."""
        step = self.run - self.run // 2 + 1
        return range(step - 1, len(self.letters) - self.run // 2 + 1, step)

    def seeds(self) -> list[str]:
        return [self.letters[at : at + self.run // 2] for at in self.seed_places()]

    def starts(self, haystack: str) -> Iterator[int]:
        """Where the matches in a skeleton start, in order."""
        size, tried = self.run // 2, 0
        present = [_places(seed, haystack) for seed in set(self.seeds()) if seed in haystack]
        for at in heapq.merge(*present) if present else ():
            for start in range(max(tried, at + size - self.run), min(at, len(haystack) - self.run) + 1):
                if haystack[start : start + self.run] in self.letters:
                    yield start
            tried = at + 1


def _places(seed: str, haystack: str) -> Iterator[int]:
    at = haystack.find(seed)
    while at >= 0:
        yield at
        at = haystack.find(seed, at + 1)
