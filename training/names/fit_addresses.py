"""Fits the steps of the walk on the true extents, and then the verdict on the walks that those steps take."""

import random
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from recognizers_tr._scan.described import Described
from recognizers_tr._scan.model import Weights
from recognizers_tr._scan.text import WORD, Text, Token
from recognizers_tr._scan.vocabulary import VOCABULARY
from recognizers_tr.entities.address import LEANING, opens_the_reply, walk_from
from recognizers_tr.entities.address.parts import CUES, DOORS, TRIGGERS
from recognizers_tr.entities.address.walk import Step
from training.names.linear import Examples
from training.names.mixture import Mixture
from training.names.samples import ADDRESS, STREET, Sample

_WORDLESS = 0.35


def _anchors(text: Text) -> Iterator[Token]:
    for word in WORD.finditer(text.letters):
        if word[0] in TRIGGERS or (text.question and opens_the_reply(text, word.start())):
            yield Token(*word.span(), word[0], "")


def _span_at(sample: Sample, anchor: Token) -> tuple[int, int, str]:
    """The address or street in which the anchor lies, or which it announces."""
    reach = 4 if anchor.word in CUES else 0
    found = (
        span for span in sample.spans if span[2] in (ADDRESS, STREET) and span[0] - reach <= anchor.end <= span[1] + 5
    )
    return next(found, (0, 0, ""))


def _teacher(examples: Examples, anchor: Token, start: int, end: int, rng: random.Random) -> Step:
    def step(token: Described, features: list[str]) -> bool:
        inside = start <= token.start < end
        # Unlabelled text does not say where the name of a street begins.
        if not end and features[0] == "<" and anchor.word not in DOORS:
            return False
        examples.add_verdict(
            [name for name in features if name[0] != "="] if rng.random() < _WORDLESS else features, inside
        )
        return inside

    return step


def fit(data: Path, rng: random.Random) -> dict[str, int]:
    mixture = Mixture(data, rng)
    every = chain(
        mixture.filled("addressed", 14_000),
        mixture.filled("harmless", 30_000),
        mixture.records(3000),
        mixture.harmless(),
        mixture.wiki(),
    )
    samples = [(sample, anchors) for sample in every if (anchors := list(_anchors(sample.text)))]
    steps, verdicts = Examples(), Examples()
    for sample, anchors in samples:
        done = 0
        for anchor in anchors:
            start, end, _ = _span_at(sample, anchor)
            # A later word starts a walk where the first one's failed, so those are learned too.
            if anchor.start >= done or rng.random() < 0.1:
                walk_from(sample.text, anchor, _teacher(steps, anchor, start, end, rng), VOCABULARY.kind)
            done = max(done, end) if anchor.word not in CUES else done
    weights = steps.fit(penalty=1)
    score = Weights(weights).score
    for sample, anchors in samples:
        done = 0
        for anchor in anchors:
            if anchor.start < done:
                continue
            walk = walk_from(sample.text, anchor, lambda _, features: score(features) > LEANING, VOCABULARY.kind)
            if walk:
                (start, end, label), (left, right) = _span_at(sample, anchor), walk.span()
                right_one = (
                    label == ADDRESS and right - left > (end - start) / 2 and (anchor.word in TRIGGERS or left >= start)
                )
                verdicts.add_verdict(walk.whole_features(), right_one)
                done = right if right_one else done
    return weights | verdicts.fit(penalty=1)
