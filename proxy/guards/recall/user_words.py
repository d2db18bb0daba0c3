"""Finding a labelled value again in what the user wrote, and whether the recognizers had covered it there.

A caught value comes back as it was typed, and a missed one as the model tidied it. Whatever this cannot trace is
therefore a miss that goes uncounted, so it allows for case, letters, suffixes, separators, order and spoken digits.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from proxy.guards.pii.pieces import cut
from recognizers_tr import Finding, canonical
from recognizers_tr._numbers.spelling import parts
from recognizers_tr._scan.folding import fold

_MOST_HITS = 200
_SHAPES = {
    "TCKN": re.compile(r"\d{11}"),
    "VKN": re.compile(r"\d{10}"),
    "PHONE": re.compile(r"\d{0,5}?(\d{10})"),
    "IBAN": re.compile(r"(?:[a-z]{2})?(\d{2}[a-z0-9]{11,30})"),
    "CARD": re.compile(r"\d{13,19}"),
    "PLATE": re.compile(r"\d{2}[a-z]{1,3}\d{2,5}"),
    "PASSPORT": re.compile(r"[a-z]{0,2}\d{6,9}"),
    "CUSTOMER_NO": re.compile(r"[a-z]{0,4}\d{5,20}"),
    "IP": re.compile(r"\d{6,12}"),
    "EMAIL": re.compile(r"\w{8,}"),
}
"""Of the values that are matched letter by letter. The group is what every spelling has."""
_SPOKEN_SIGNS = frozenset("at et nokta dot".split())
_NOT_A_NAME = frozenset("bey hanim sayin sn bay bayan dr".split())
_NO_NAME = re.compile(
    r"(?:anne|baba|es|kardes|abi|abla|ogl|kiz|arkadas|patron|komsu|kiraci|sahib|teyze|amca|dayi|hala|dede|kendi)[iu]?m"
    r"(?:[iu]z)?|yok|musteri|hasta|bilinmiyor|bilmiyorum|ltd|sti|sirketi|bankasi|vakfi|dernegi"
)
_IN_ANY_ADDRESS = re.compile(r"(?:mah|cad|sok|bulv|apart|site)[a-z]*|mh|cd|sk|blv|apt|no|numara|d|daire|k|kat|turkiye")
_ENDING = re.compile(r"y?[aeiu]|n?[iu]n|[dt][ae]n?|y?l[ae]|y?[iu]m|[dt][iu]r")
_MONTHS = "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik".split()


class Labelled(NamedTuple):
    entity: str
    keys: tuple[str, ...]
    """The words that make the value, or all its letters and digits as one. Equal for two spellings of it."""


class Traced(NamedTuple):
    passage: int
    caught: bool
    is_whole: bool


class _Word(NamedTuple):
    text: str
    passage: int
    is_found: bool
    is_readable: bool


def as_labelled(entity: str, value: str) -> Labelled | None:
    """None if it cannot be what its field says, as with `annem` for a name."""
    words = parts(fold(canonical(entity, value) if entity in ("PHONE", "IBAN") else value))
    if entity in _SHAPES:
        shape = _SHAPES[entity].fullmatch("".join(word for word in words if word not in _SPOKEN_SIGNS))
        is_sound = entity != "EMAIL" or "@" in canonical(entity, value)
        return Labelled(entity, (shape[shape.lastindex or 0],)) if shape and is_sound else None
    if entity == "PERSON":
        words = [word for word in words if word not in _NOT_A_NAME and len(word) > 1]
        is_sound = (
            0 < len(words) <= 6
            and words != ["ben"]
            and "@" not in value
            and all(w.isalpha() and not _NO_NAME.fullmatch(w) for w in words)
        )
    elif entity == "ADDRESS":
        is_sound = any(word.isdigit() or _IN_ANY_ADDRESS.fullmatch(word) for word in words)
        words = [word for word in words if not _IN_ANY_ADDRESS.fullmatch(word)]
        is_sound &= len(words) >= 3
    else:
        words = list(map(_in_a_date, words))
        is_sound = len(words) == 3 and "".join(words).isdigit()
    return Labelled(entity, tuple(sorted(set(words)))) if is_sound else None


class UserWords:
    def __init__(self, passages: Iterable[tuple[int, str, Sequence[Finding]]]) -> None:
        """Each passage with its number and its findings. One that needed the value to be known is no catch."""
        self._words = [
            _Word(word, number, finding is not None and not finding.aided, finding is None)
            for number, text, findings in passages
            for piece, finding in cut(text, findings)
            for word in parts(fold(piece))
            if word not in _SPOKEN_SIGNS
        ]
        self._letters = "".join(word.text for word in self._words)
        self._ends = list(accumulate(len(word.text) for word in self._words))

    def trace(self, value: Labelled) -> Traced | None:
        """Its first place, since that one reached the model whatever became of the later ones."""
        if value.entity in _SHAPES:
            return self._by_letters(value.keys[0])
        every = ((at, key) for at, word in enumerate(self._words) if (key := _key_of(word.text, value)))
        hits = list(islice(every, _MOST_HITS))
        size = len(value.keys)
        reach = 2 * size + 6 if value.entity == "ADDRESS" else size + 2
        windows = (
            [hit for hit in hits[first : first + reach] if hit[0] < start + reach]
            for first, (start, _) in enumerate(hits)
        )
        best = max(windows, key=_distinct, default=[])
        is_whole = _distinct(best) == size
        if not is_whole and value.entity == "PERSON":  # The given name in one turn, and the surname in the next.
            best = list({key: (at, key) for at, key in reversed(hits)}.values())
        if 2 * _distinct(best) < size or (value.entity == "BIRTH_DATE" and not is_whole):
            return None
        passage = self._words[min(best)[0]].passage
        caught = _distinct([hit for hit in best if self._words[hit[0]].is_found]) == _distinct(best)
        if caught and value.entity == "PERSON":  # A surname that stands alone in the same message gives it away too.
            others = (self._words[at] for at, key in hits if len(key) > 3)
            caught = not any(word.is_readable and word.passage == passage for word in others)
        return Traced(passage, caught, is_whole)

    def _by_letters(self, letters: str) -> Traced | None:
        if (start := self._letters.find(letters)) < 0:
            return None
        words = self._words[bisect_right(self._ends, start) : bisect_right(self._ends, start + len(letters) - 1) + 1]
        return Traced(words[0].passage, all(word.is_found for word in words), is_whole=True)


def _distinct(hits: list[tuple[int, str]]) -> int:
    return len({key for _, key in hits})


def _in_a_date(word: str) -> str:
    """A month as its number, and a year without its century, which people leave out."""
    if word in _MONTHS:
        return str(_MONTHS.index(word) + 1)
    return str(int(word) % 100) if len(word) <= 4 and word.isdecimal() else word


def _key_of(word: str, value: Labelled) -> str | None:
    if value.entity == "BIRTH_DATE":
        word = _in_a_date(word)
    if word in value.keys:
        return word
    if not word.startswith(value.keys):
        return None
    return next((key for key in value.keys if word.startswith(key) and _ENDING.fullmatch(word, len(key))), None)
