"""Filling in the patterns of `texts/patterns.toml`."""

import re
from collections.abc import Mapping, Sequence
from random import Random

_PART = re.compile(r"\{(\w+)\}")
_CHOICE = re.compile(r"\(([^()]*)\)")
_VOWELS = "aıoueiöü"
_HARMONY = {"A": dict(zip(_VOWELS, "aaaaeeee", strict=True)), "I": dict(zip(_VOWELS, "ııuuiiüü", strict=True))}


def fill(pattern: str, parts: Mapping[str, Sequence[str]], random: Random) -> str:
    while _PART.search(pattern):
        pattern = _PART.sub(lambda part: random.choice(parts[part[1]]), pattern)
    while _CHOICE.search(pattern):
        pattern = _CHOICE.sub(lambda choice: random.choice(choice[1].split("|")), pattern)
    return _sounded(pattern)


def _sounded(text: str) -> str:
    """`text` with each capital spelled as the letters around it demand."""
    text = re.sub(f"(?<=[{_VOWELS}])Y", "y", text).replace("Y", "")
    letters, vowel = [], "e"
    for letter in re.sub("T(?=[AI])", "d", text).replace("T", "t"):
        letters.append(_HARMONY[letter][vowel] if letter in _HARMONY else letter)
        if letters[-1] in _VOWELS:
            vowel = letters[-1]
    return "".join(letters)
