"""`Hanım` and `Bey` follow the given names alone. The model cannot know that a placeholder holds a surname too."""

import re

from recognizers_tr._scan.folding import fold
from recognizers_tr._scan.vocabulary import LIST, VOCABULARY

_WORDS = ("Hanımefendi", "Hanım", "Hanim", "Beyefendi", "Bey", "Hocam", "Hoca")
_SPELLINGS = (*_WORDS, *map(str.lower, _WORDS), "HANIM", "BEY")
HONORIFIC = re.compile(rf" (?=[BHbh])(?:{'|'.join(_SPELLINGS)})(?!\w)")
_FOLLOWS = re.compile(rf"[*_]{{0,3}}{HONORIFIC.pattern}")
_UNFINISHED = re.compile(r"[*_]{0,3}(?: (\w*))?")


def follows(text: str) -> bool:
    return _FOLLOWS.match(text) is not None


def may_follow(text: str) -> bool:
    """Whether more text could change what `follows` says."""
    found = _UNFINISHED.fullmatch(text)
    return found is not None and any(word.startswith(found[1] or "") for word in _SPELLINGS)


def given_names(name: str) -> str:
    """`İbrahim Halil` of `İbrahim Halil Kurtuluş`, and `Ayşe` of `Ayşe Yılmaz Demir` or `Yılmaz, Ayşe`."""
    if "," in name:
        return name.partition(",")[2].strip() or name
    words = name.split()
    if len(words) < 2 or _list_of(words[0]) in "SV" or (words[0].isupper() and not words[-1].isupper()):
        return name  # The surname may stand first, or the first word is an initial.
    size = next((at for at in range(1, len(words) - 1) if _may_be_surname(words[at])), len(words) - 1)
    return " ".join(words[:size])


def _may_be_surname(word: str) -> bool:
    """Of the words that are both, the short ones are mostly second names: `Can`, `Gül`."""
    return _list_of(word) in ("SVs" if len(word) <= 3 else "SVsD")


def _list_of(word: str) -> str:
    return VOCABULARY.kind(fold(word))[LIST]
