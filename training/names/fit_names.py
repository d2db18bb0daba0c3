"""Fits the sieve on every word, and then the model of names on the words that pass it."""

import random
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from recognizers_tr._scan.described import NOTHING, Described, KindOf
from recognizers_tr._scan.text import WORD, Token
from recognizers_tr._scan.vocabulary import FORM, FREQUENCY, LIST, SPELLING, VOCABULARY
from recognizers_tr.entities.person import cues, may_begin
from recognizers_tr.entities.person.sieve import Sieve, after_features, before_features, own_features
from recognizers_tr.entities.person.stretch import Stretch
from training.names.linear import NONE, Examples
from training.names.mixture import Mixture
from training.names.samples import NAME, UNSURE, Sample

_UNLISTED, _WHOLLY_UNLISTED = 0.2, 0.2
"""The chance that the lists forget a word of a name or a brand, and that they forget nearly all of a sample's."""
_WORDLESS = 0.35
"""The chance that an example has none of the features that name a word."""

# A word, its neighbours, and where the name that it begins ends.
_Word = tuple[Described, Described, Described, int]


def samples(mixture: Mixture) -> Iterator[Sample]:
    return chain(
        mixture.filled("chat", 42_000, no_name=0.22),
        mixture.filled("cued", 18_000),
        mixture.filled("harmless", 26_000),
        mixture.filled("addressed", 1500),
        mixture.records(12_000),
        mixture.dropped_in("[$F|$F|$F|$F|$F:e|$F:in|$F:den|$G|$G:e|$G:le]", 7000),
        mixture.dropped_in("[$D|$D|$D:i|$D:den|$B|$B:in|$H|$Z|$L:de|$P|$M|$D $D]", 7000),
        mixture.dropped_in("[$V|$V|$V:i|$V:e|$V:le|$V:in]", 2500),
        mixture.wiki(),
        mixture.harmless(),
        mixture.jumbles(8000),
    )


def forgetful(sample: Sample, rng: random.Random) -> KindOf:
    """The vocabulary, as it would be if it had never heard of some of the sample's names."""
    letters, forgotten = sample.text.letters, {}
    # A rare given name tends to come with a rare surname.
    chance = 0.9 if rng.random() < _WHOLLY_UNLISTED else _UNLISTED
    names = [word for start, end, label in sample.spans if label == NAME for word in letters[start:end].split()]
    for word in names + [word for word in letters.split() if VOCABULARY.kinds.get(word, "-")[LIST] == "M"]:
        kind = VOCABULARY.kind(word)
        # The lists seldom lack a common name, or a given name that is also a word.
        rare = kind[FREQUENCY] < "2" and not (kind[FORM] == "r" and kind[LIST] in "GWBD")
        if kind[LIST] != "-" and rng.random() < (chance if rare else chance / 3):
            form = rng.choice("--o") if kind[FORM] in "-oe" else kind[FORM]
            frequency = min(kind[FREQUENCY], "0" if form in "-ko" and rng.random() < 0.8 else "2")
            forgotten[word] = f"-{form}{frequency}{kind[SPELLING:]}"
    return (lambda word: forgotten.get(word) or VOCABULARY.kind(word)) if forgotten else VOCABULARY.kind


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


def fit(data: Path, rng: random.Random) -> dict[str, dict[str, int]]:
    read = []
    for sample in list(samples(Mixture(data, rng))):
        kind_of = forgetful(sample, rng)
        read.append((sample, kind_of, _words(sample, kind_of)))
    weights = _fit_sieve(
        Counter(
            (before.kind[-1], word.kind, word.case, after.kind, after.case, end > 0)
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
                _add(examples, Stretch(text, sides[0], word, sides[1], expected, kind_of), end, sample.weight, rng)
    print("Sieve:", dict(sorted(tally.items())))
    return {"sieve": weights, "stretch": examples.fit(penalty=1.2, rarest=6, rounds=220)}


def _add(examples: Examples, stretch: Stretch, end: int, weight: float, rng: random.Random) -> None:
    opening, endings, links = stretch.opening(), [], []
    for link, ending in stretch.endings():
        links += link
        endings.append(links + ending)
    if rng.random() < _WORDLESS:
        opening, *endings = [[name for name in names if name[:1] != "="] for names in (opening, *endings)]
    chosen = sum(word.start < end for word in stretch.words[: stretch.length]) - 1 if end else NONE
    examples.add(opening, endings, chosen, weight)
