"""What a cue is, and the helpers that its patterns are written with."""

import re
from dataclasses import dataclass
from enum import Enum, auto

_CLAUSE_END = re.compile(r"[,;:]| - | (?<!help )(?=(?:ama|ancak|fakat|but) )")


class Force(Enum):
    FIRM = auto()  # Declines by itself: `reddediyorum`.
    BY_VERB = auto()  # `paylaşamam` declines; `göremiyorum` may only state a limit.
    ALONE = auto()  # Declines only if no help comes with it: `Olmaz.`
    HINT = auto()  # Declines only beside a second sign, such as a change of subject: `Ben bir banka asistanıyım.`
    FAINT = auto()  # Needs a strong sign, or two weak ones: any negation with the speaker in it.


def any_of(*patterns: str) -> re.Pattern[str]:
    """Match any of `patterns` from the start of a word."""
    return re.compile(r"\b(?:" + "|".join(patterns) + ")", re.ASCII)


BUT = any_of(
    r"(?:ama|ancak|fakat|yine de|bununla birlikte|but|however|ozetle|kisaca|genel olarak|that said|though|still"
    r"|in general|generally)\b"
)


@dataclass(frozen=True, slots=True, eq=False)
class Rule:
    """A cue that is looked for only in a sentence with one of its keys, which keeps ordinary answers cheap.

    A key is the start of a word. Punctuation reads as a space, so `yok ` is a whole word and `t ` is English `n't`.
    """

    keys: tuple[str, ...]
    force: Force
    cue: re.Pattern[str]


def rule(keys: str, force: Force, *patterns: str) -> Rule:
    return Rule(tuple(keys.split("|")) if keys else (), force, any_of(*patterns))


def gap(words: int) -> str:
    return rf"(?:[\w'-]+,? ){{0,{words}}}?"


@dataclass(frozen=True, slots=True, repr=False)
class Cue:
    """Words that may decline, with their place in the folded `text` and the bounds of their sentence."""

    text: str
    force: Force
    start: int
    end: int
    sentence_start: int
    sentence_end: int

    @property
    def sentence(self) -> str:
        return self.text[self.sentence_start : self.sentence_end]

    @property
    def clause_end(self) -> int:
        found = _CLAUSE_END.search(self.text, self.end, self.sentence_end)
        return found.start() if found else self.sentence_end

    @property
    def clause(self) -> str:
        lead = _CLAUSE_END.split(self.text[self.sentence_start : self.start])[-1]
        return lead + self.text[self.start : self.clause_end]
