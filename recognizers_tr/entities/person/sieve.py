"""The first, cheap model: which words may begin a name, by their kind and their two neighbours'."""

from recognizers_tr._scan.described import Described
from recognizers_tr._scan.model import Weights
from recognizers_tr._scan.text import Text
from recognizers_tr._scan.vocabulary import CUE, FORM, FREQUENCY, LIST, PART, SPELLING, VOCABULARY
from recognizers_tr.entities.person import cues

PASS = -260
"""The log-odds above which a word gets the full model."""
MOST_SUPPORT = 450
"""The most that the next word can add. A word that needs more is turned away at once, so a stream need not wait."""
CASES = "lTU"
# The sieve cannot see the colon of a field, after which any word may be a name.
_FAVOURED = {cues.FULL_NAME: 900, cues.MY_NAME: 400, cues.TITLE: 300, cues.NAME: 300}
_FAVOURED |= dict.fromkeys((cues.ROLE, cues.MINE, cues.SIGN_OFF), 150)

_Scores = tuple[int, int, int]


def own_features(kind: str, case: str) -> list[str]:
    listed, form, common = kind[LIST], kind[FORM], kind[FREQUENCY]
    return [
        "",
        f"a{case}{listed}{form}",
        f"b{case}{listed}{common}",
        f"c{case}{listed == '-'}{form}{common}",
        f"d{case}{listed == '-'}{kind[SPELLING]}{kind[PART:]}",
        f"g{listed == '-'}{form}{common == '0'}{kind[SPELLING]}",
        f"e{case}{kind[CUE]}",
        f"f{case}{kind[:CUE]}",
    ]


def before_features(kind: str) -> list[str]:
    """Training keeps the weights of a neighbour's features, which begin with `+`, from going below zero."""
    return [f"+p{kind[CUE]}"] if kind[CUE] not in "-$#" else []


def after_features(kind: str, case: str) -> list[str]:
    if case not in CASES:
        return []
    return [
        f"+a{case}{kind[LIST]}",
        f"+b{case}{kind[FORM]}{kind[FREQUENCY]}",
        f"+c{case}{kind[LIST] == '-'}{kind[FREQUENCY] < '2'}{kind[SPELLING]}",
        f"+d{case}{kind[CUE]}",
    ]


class Sieve(dict[str, tuple[_Scores, ...]]):
    """For each kind, in each case: what it scores itself, for the word before it, and for the word after it."""

    def __init__(self, weights: dict[str, int]) -> None:
        self._score = Weights(weights).score
        self._in_lower_case: dict[str | None, _Scores] = {}

    def __missing__(self, kind: str) -> tuple[_Scores, ...]:
        score = self._score
        lead = score(before_features(kind)) + _FAVOURED.get(kind[CUE], 200 if kind[LIST] in "GB" else 0)
        self[kind] = tuple(
            (score(own_features(kind, c)) - PASS, min(score(after_features(kind, c)), MOST_SUPPORT), lead)
            for c in CASES
        )
        self._in_lower_case[kind] = self[kind][0]
        return self[kind]

    def alone(self, word: Described, before: Described) -> int:
        return self[word.kind][CASES.find(word.case)][0] + self[before.kind][0][2]

    def support(self, after: Described) -> int:
        return self[after.kind][CASES.find(after.case)][1]

    def places(self, text: Text, start: int, stop: int) -> list[tuple[int, int]]:
        """The words that pass, and a few more: it takes no notice of what lies between two words."""
        listed, unlisted, in_lower_case = VOCABULARY.kinds.get, VOCABULARY.unlisted, self._in_lower_case.get
        # From the word before, which may be a cue.
        floor = start - 80 if start > 80 else 0
        position = first = floor + text.letters[floor:start].rstrip().rfind(" ") + 1
        spans, score, lead, last = [], -1 << 30, 0, ""
        for word in text.words(position, stop):
            # Most words are listed as they are written, and cost two look-ups.
            scores = in_lower_case(listed(word))
            if scores is None:
                if not word:
                    position += 1
                    continue
                low = word.lower()
                scores = self[listed(low) or unlisted(low)][0 if word[0] == low[0] else 1 if word[-1] == low[-1] else 2]
            own, support, leads = scores
            if score + support > 0:
                spans.append((first, first + len(last)))
            score, lead = own + lead, leads
            first, last = position, word
            position += len(word) + 1
        if first + len(last) > start and score + text.open * MOST_SUPPORT > 0:
            spans.append((first, first + len(last)))
        return spans
