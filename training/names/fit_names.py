"""Fits the sieve on every word, and then the model of names on the words that pass it."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from recognizers_tr._scan.described import NOTHING, Described, KindOf
from recognizers_tr._scan.text import WORD, Token
from recognizers_tr._scan.vocabulary import CUE, FREQUENCY, LIST, NAME_LIKE, VOCABULARY
from recognizers_tr.entities.person import cues, may_begin
from recognizers_tr.entities.person.sieve import Sieve, after_features, before_features, own_features
from recognizers_tr.entities.person.stretch import Stretch
from training.names import network
from training.names.linear import NONE, Examples
from training.names.mixture import Mixture
from training.names.samples import NAME, UNSURE, Sample

_UNLISTED, _WHOLLY_UNLISTED = 0.25, 0.35
"""The chance that the lists forget a word of a name, and that they forget nearly all of a sample's."""
_NAME_WEIGHT = 0.75
"""Names are rarer among customers' words than in the templates."""
_MISJUDGED = 0.25
"""The chance that a spelling is judged worse than it is. The spelling model knows the invented words too well."""

# A word, its neighbours, and where the name that it begins ends.
_Word = tuple[Described, Described, Described, int]


def samples(mixture: Mixture) -> Iterator[Sample]:
    return chain(
        mixture.filled("chat", 70_000, no_name=0.22),
        mixture.filled("cued", 24_000, weight=2),
        mixture.filled("harmless", 36_000),
        mixture.filled("addressed", 1500),
        mixture.records(12_000),
        mixture.entries(10_000),
        mixture.dropped_in("[$F|$F|$F|$F|$F:e|$F:in|$F:den|$G|$G:e|$G:le]", 7000),
        mixture.dropped_in("[$D|$D|$D:i|$D:den|$B|$B:in|$H|$Z|$L:de|$P|$M|$D $D]", 7000),
        mixture.dropped_in("[$V|$V|$V:i|$V:e|$V:le|$V:in]", 2500),
        mixture.wiki(),
        mixture.harmless(),
        mixture.jumbles(8000),
    )


def forgetful(sample: Sample, rng: random.Random) -> KindOf:
    """The vocabulary, as it would be if it had never heard of some of the sample's words."""
    letters = sample.text.letters
    # A rare given name tends to come with a rare surname.
    chance = 0.9 if rng.random() < _WHOLLY_UNLISTED else _UNLISTED
    kinds = {word: _stranger(VOCABULARY.kind(word), rng) for word in letters.split()}
    for start, end, label in sample.spans:
        for word in _whole_words(letters, start, end) if label == NAME else ():
            kinds[word] = _forgotten(VOCABULARY.kind(word), chance, rng)
    return lambda word: kinds.get(word) or VOCABULARY.kind(word)


def _forgotten(kind: str, chance: float, rng: random.Random) -> str:
    """Of a name's word."""
    listed, form, frequency, spelling, *rest = kind
    # The lists seldom lack a common name, or a given name that is also a word.
    chance *= 0.15 if form == "r" and listed in "GWBD" else 1 if frequency < "2" else 0.5
    if listed != "-" and rng.random() < chance:
        listed, form = "-", rng.choice("---o") if form in "-oe" else form
        frequency = min(frequency, "0" if form not in "rcd" and rng.random() < 0.8 else "2")
    if listed == "-" and spelling > "4" and rng.random() < _MISJUDGED:
        spelling = str(int(spelling) - rng.choice((1, 1, 2)))
    if listed == "-" and spelling >= NAME_LIKE and rng.random() < _MISJUDGED:
        rest[-1] = rng.choice("g-s")
    return "".join([listed, form, frequency, spelling, *rest])


def _stranger(kind: str, rng: random.Random) -> str:
    """Of another word. Customers use more brands and rare words than the lists have."""
    if kind[LIST] not in "-M" or (kind[FREQUENCY] > "1" and kind[LIST] == "-"):
        return kind
    listed, form, frequency, spelling, *rest = kind
    if rng.random() < (0.4 if listed == "M" else 0.1):
        listed, frequency = "-", min(frequency, rng.choice("01") if listed == "M" else "0")
    if frequency == "0" and "0" < spelling < "5" and rng.random() < _MISJUDGED:
        spelling = str(int(spelling) + rng.choice((1, 1, 2)))
        rest[-1] = rng.choice("g-s") if spelling >= NAME_LIKE and rest[-1] == "-" else rest[-1]
    return "".join([listed, form, frequency, spelling, *rest])


def _whole_words(letters: str, start: int, end: int) -> list[str]:
    """With an ending that has no apostrophe."""
    return letters[start : (letters + " ").index(" ", end)].split()


def _words(sample: Sample, kind_of: KindOf) -> list[_Word]:
    text = sample.text
    tokens = [Token(*found.span(), found[0], "") for found in WORD.finditer(text.low)]
    described = [NOTHING, *[Described(text, token, kind_of) for token in tokens], NOTHING]
    ends = {start: end for start, end, label in sample.spans if label == NAME}
    skipped = {at for start, end, label in sample.spans if label in (NAME, UNSURE) for at in range(start, end)}
    return [
        (described[index], described[index + 1], described[index + 2], ends.get(token.start, 0))
        for index, token in enumerate(tokens)
        if (token.start in ends or token.start not in skipped) and may_begin(text, token)
    ]


def _fit_sieve(counts: Counter[tuple[str, str, str, str, str, bool]]) -> dict[str, int]:
    examples = Examples()
    for (cue, kind, case, after, after_case, begins), count in counts.items():
        features = own_features(kind, case) + before_features("----" + cue) + after_features(after, after_case)
        examples.add_verdict(features, begins, count)
    return examples.fit(penalty=2, rounds=60)


def fit(data: Path, rng: random.Random) -> dict[str, Any]:
    sieve, examples = _sieved(data, rng)
    return {"sieve": sieve, "stretch": network.fit(examples, rng)}


def _sieved(data: Path, rng: random.Random) -> tuple[dict[str, int], Examples]:
    """The sieve's weights, and an example for each word that passes it."""
    read = []
    for sample in list(samples(Mixture(data, rng))):
        kind_of = forgetful(sample, rng)
        read.append((sample, kind_of, _words(sample, kind_of)))
    weights = _fit_sieve(
        Counter(
            (before.kind[CUE], word.kind, word.case, after.kind, after.case, end > 0)
            for _, _, words in read[::2]
            for before, word, after, end in words
        )
    )
    sieve, examples, tally = Sieve(weights), Examples(), Counter[str]()
    for sample, kind_of, words in read:
        text = sample.text
        for before, word, after, end in words:
            expected = cues.expected(text, word.start)
            passes = bool(expected) or sieve.alone(word, before) + sieve.support(after) > 0
            tally[f"{'names' if end else 'other words'} {'passed' if passes else 'stopped'}"] += 1
            if passes:
                sides = [Described(text, each, kind_of) for each in (text.previous(word.start), text.next(word.end))]
                _add(
                    examples,
                    Stretch(text, sides[0], word, sides[1], expected, kind_of),
                    end,
                    sample.weight * (_NAME_WEIGHT if end else 1),
                )
    print("Sieve:", dict(sorted(tally.items())))
    return weights, examples


def _add(examples: Examples, stretch: Stretch, end: int, weight: float) -> None:
    endings, links = [], []
    for link, ending in stretch.endings():
        links += link
        endings.append(links + ending)
    chosen = sum(word.start < end for word in stretch.words[: stretch.length]) - 1 if end else NONE
    examples.add(stretch.opening(), endings, chosen, weight)
