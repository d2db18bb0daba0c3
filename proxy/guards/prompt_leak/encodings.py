"""What a model's text must not hold: the canary in each encoding, and the part of the prompt that is stopped."""

import codecs
from binascii import b2a_base64
from itertools import accumulate
from operator import itemgetter

from proxy.guards.text.letters import GAP, Needle, squeeze
from proxy.keys import CANARY_ALPHABET, CANARY_LENGTH

RUN = 8
"""This many of the canary's characters in a row are a leak."""

_FORMS = [("disguised", RUN), ("reversed", RUN), ("rot13", RUN), *[("hex", 2 * RUN), *[("base64", RUN + 1)] * 3] * 2]
# At each alignment, the base64 characters that the bytes before and after the canary have no part in.
_ALIGNMENTS = [(bytes(lead), slice((lead * 8 + 5) // 6, (lead + CANARY_LENGTH) * 8 // 6)) for lead in range(3)]


def _encodings(canary: str) -> str:
    """The skeleton of each of _FORMS, with commas between."""
    forms = [canary, canary[::-1], codecs.encode(canary, "rot13")]
    for cased in (canary.encode(), canary.lower().encode()):
        forms.append(cased.hex())
        forms += [b2a_base64(lead + cased)[own].decode() for lead, own in _ALIGNMENTS]
    return squeeze(",".join(forms).upper())


def _needles(encodings: str) -> list[Needle]:
    return [Needle(form, letters, run) for (form, run), letters in zip(_FORMS, encodings.split(","), strict=True)]


def _seed_slices() -> list[slice]:
    """Every canary's encodings have the same lengths, so their seeds lie at the same places."""
    needles = _needles(_encodings(CANARY_ALPHABET[:CANARY_LENGTH]))
    starts = accumulate((len(needle.letters) + 1 for needle in needles), initial=0)
    return [
        slice(start + at, start + at + needle.run // 2)
        for needle, start in zip(needles, starts, strict=False)
        for at in needle.seed_places()
    ]


_seeds_of = itemgetter(*_seed_slices())


class LeakPatterns:
    def __init__(self, canary: str | None, prompt: Needle | None = None) -> None:
        self.canary = canary
        self._prompt = prompt
        self._encodings = _encodings(canary) if canary else ""
        self.letters = self._encodings + GAP + prompt.letters if prompt else self._encodings
        self.seeds: list[str] = [*(_seeds_of(self._encodings) if canary else ()), *(prompt.seeds() if prompt else ())]

    def needles(self) -> list[Needle]:
        """Made only once a seed has turned up, which is rare."""
        return [*(_needles(self._encodings) if self.canary else ()), *filter(None, [self._prompt])]
