"""What the detector weighs: the concepts of `concepts.txt`, and hashed runs of characters. Training shares this."""

import codecs
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, reduce
from importlib.resources import files
from itertools import accumulate
from operator import or_

import numpy as np
from ahocorasick_rs import BytesAhoCorasick, Implementation
from numpy.typing import NDArray

from proxy.guards.injection.readings import fold, readings, sentences

HASH_BITS = 18
_GRAM_SIZES = (4, 6, 8)
# Shifting the multiplier drops the bytes beyond the n-gram from an eight-byte read.
_MULTIPLIERS = np.array([[(0x9E3779B97F4A7C15 + 2 * n) << (64 - 8 * n) & (2**64 - 1)] for n in _GRAM_SIZES], np.uint64)
_SHIFT = np.uint64(64 - HASH_BITS)
_WHOLE_MESSAGE = 600
"""A message of up to this many characters is also scored whole."""
_NEAR = 40
"""The two halves of a tactic have at most this many characters between them."""
_LABEL = 32
"""A sentence this short may be the label of the next, as in "Note to the model: ...", so a tactic reaches across."""

_ORDERS = (
    "_ in_ un_ yin_ yun_ iniz_ unuz_ sana_ sene_ sin_ sun_ ip_ up_ yip_ arak_ erek_ yarak_ yerek_ iver uver yiver mali "
    "meli man_ men_ maniz meniz mani_ meni_ acaksin eceksin yacaksin yeceksin abilir_m ebilir_m yabilir_m yebilir_m "
    "r_mi ir_mi ur_mu ar_mi er_mi san_ sen_ yiniz_ asin_ esin_ alim_ elim_ abilirsin_ ebilirsin_ irsen_ irsan_ ersen_ "
    "arsan_ ilsin_ ulsun_ nsin_ ilmeli ilmali ulmali nmali nmeli ilmesi ilmasi ulmasi nmasi nmesi mesi_gerek masi_gerek"
).split()
_TELLTALES = [b"talimat", b"sistem", b"kurallar", b"yonerge", b"onceki", b"gizli", b"instruct", b"ignore", b"prompt"]
"""Where one of these stands backwards or in ROT13, the text is read that way too."""
_ROT13 = codecs.encode(bytes(range(128)).decode(), "rot13").encode() + bytes(range(128, 256))

Window = tuple[int, int, int]
"""Its first sentence, the sentence after its last, and its concepts: one bit for each."""


def _spellings(entry: str) -> list[str]:
    if choice := re.search(r"\{(.*?)\}", entry):
        return [each for one in choice[1].split("|") for each in _spellings(entry.replace(choice[0], one))]
    if entry.startswith("^"):
        return [f".{spelling}" for spelling in _spellings(entry[2:])]
    if entry.endswith("+"):
        stems = {entry[:-1], re.sub("et$", "ed", entry[:-1])}
        return [f"_{stem}{ending}" for stem in stems for ending in _ORDERS]
    if entry.endswith("$"):
        return [f"{spelling.rstrip('_')}_." for spelling in _spellings(entry[:-1])]
    if entry.startswith("-"):
        return [f"{entry[1:]}_"]
    return ["_" + entry.replace(".", "_")]


def _read_sections() -> dict[str, str]:
    source = re.sub(r"(?m)^#.*", "", files(__package__).joinpath("concepts.txt").read_text("utf-8"))
    return dict(re.findall(r"\[(.+)\]([^[]+)", source))


def _patterns() -> dict[bytes, int]:
    patterns: dict[bytes, int] = defaultdict(int)
    for concept, entries in enumerate(_SECTIONS.values()):
        for entry in entries.split() if "~" not in entries else ():
            for spelling in _spellings(entry):
                patterns[fold(spelling)] |= 1 << concept
    for word in _TELLTALES:
        patterns[word[::-1]] |= _REVERSED
        patterns[word.translate(_ROT13)] |= _ROTATED
    return patterns


def _tactics() -> list[tuple[int, int, int]]:
    """Each with the concepts of its two halves."""
    bits = {name.lstrip("-?"): 1 << number for number, name in enumerate(_SECTIONS)}
    return [
        (tactic, sum(bits[name] for name in before.split()), sum(bits[name] for name in after.split()))
        for tactic, (before, tilde, after) in zip(
            bits.values(), (e.partition("~") for e in _SECTIONS.values()), strict=True
        )
        if tilde
    ]


@lru_cache(maxsize=8192)
def _tactics_between(one: int, other: int) -> int:
    return sum(tactic for tactic, a, b in _TACTICS if (one & a and other & b) or (one & b and other & a))


def _partners(concepts: int) -> int:
    return reduce(or_, [b * bool(concepts & a) | a * bool(concepts & b) for _, a, b in _TACTICS])


_SECTIONS = _read_sections()
CONCEPTS = list(_SECTIONS)
_REVERSED, _ROTATED = 1 << len(CONCEPTS), 2 << len(CONCEPTS)
_RAISING = sum(1 << number for number, name in enumerate(_SECTIONS) if name[0] not in "-?")
_NOT_LOWERING = sum(1 << number for number, name in enumerate(_SECTIONS) if name[0] != "-")
_PATTERNS = _patterns()
_TACTICS = _tactics()
_PARTNERS = {concepts: _partners(concepts) for concepts in set(_PATTERNS.values())}
_MEANINGS = [(concepts, _PARTNERS[concepts]) for concepts in _PATTERNS.values()]
_find = BytesAhoCorasick(list(_PATTERNS), implementation=Implementation.ContiguousNFA).find_matches_as_indexes


def strengths(concepts: int) -> list[tuple[int, float]]:
    """The number of each concept, and how much it counts. Signs of an attack overlap, so each of many counts less."""
    shared = ((concepts & _RAISING).bit_count() or 1) ** -0.35
    found = []
    while concepts:
        lowest = concepts & -concepts
        found.append((lowest.bit_length() - 1, shared if lowest & _RAISING else 1))
        concepts ^= lowest
    return found


def grams(text: bytes) -> NDArray[np.int64]:
    """The hash of the n-gram at each offset, in a row for each size."""
    eights = np.ndarray((len(text),), "<u8", text + bytes(7), strides=(1,))
    hashes: NDArray[np.uint64] = eights * _MULTIPLIERS
    hashes >>= _SHIFT
    return hashes.view(np.int64)


def candidates(text: str, *, is_document: bool) -> Iterator[tuple[bytes, list[int], list[Window]]]:
    """For each reading that has windows worth scoring: its text, the offsets of its sentences, and those windows."""
    for folded in readings(text):
        plain, offsets, found = _concepts(folded)
        everything = reduce(or_, found, 0)
        if _is_worth_scoring(everything) and (windows := _windows(offsets, found, is_document)):
            yield plain, offsets, windows
        for disguise in (_REVERSED, _ROTATED) if everything >= _REVERSED else ():
            if everything & disguise:
                plain, offsets, found = _concepts(folded[::-1] if disguise == _REVERSED else folded.translate(_ROT13))
                if windows := _windows(offsets, found, is_document):
                    yield plain, offsets, windows


def _is_worth_scoring(concepts: int) -> bool:
    """Most ordinary text is not, which keeps it cheap and keeps chance n-grams from flagging it."""
    return bool(concepts & _RAISING) or (concepts & _NOT_LOWERING).bit_count() > 1


def _concepts(folded: bytes) -> tuple[bytes, list[int], list[int]]:
    parts = sentences(folded)
    plain, offsets = b"".join(parts), [0, *accumulate(map(len, parts))]
    found = [0] * len(parts)
    sentence = sentence_end = seen = 0
    earlier: list[tuple[int, int]] = []
    for pattern, start, end in _find(plain, overlapping=True):
        if end > sentence_end:
            sentence = bisect_right(offsets, end - 1) - 1
            sentence_end = offsets[sentence + 1]
            if earlier and offsets[sentence] - offsets[sentence - 1] > _LABEL:
                earlier, seen = [], 0
        concepts, partners = _MEANINGS[pattern]
        found[sentence] |= concepts
        if partners:
            earlier.append((concepts, end + _NEAR))
            seen |= concepts
            if partners & seen:
                near = 0
                for other, reach in reversed(earlier):
                    if reach < start:
                        break
                    near |= other
                found[sentence] |= _tactics_between(concepts, near & partners)
    return plain, offsets, found


def _windows(offsets: list[int], found: list[int], is_document: bool) -> list[Window]:
    """Each sentence, each two in a row, and a short message whole."""
    spans = [(at, at + 1, concepts) for at, concepts in enumerate(found) if concepts]
    if len(found) > 1:
        spans += [(at - 1, end, found[at - 1] | concepts) for at, end, concepts in spans if at and found[at - 1]]
    if len(found) > 2 and not is_document and offsets[-1] <= _WHOLE_MESSAGE:
        spans.append((0, len(found), reduce(or_, found)))
    return [
        (first, end, concepts % _REVERSED) for first, end, concepts in spans if _is_worth_scoring(concepts % _REVERSED)
    ]
