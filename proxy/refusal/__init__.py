"""Tell whether an answer, in Turkish or English, declines what was asked.

A refusal is the speaker declining, in their own voice, with no real help around it. The judge finds a *cue* (first
person with inability or negation, a statement of scope, an evasion), then asks whose words it is and what stands
before and after it. A small linear model of wording overrules that verdict when it is sure. Both read folded text:
lower-case ASCII, with Turkish letters stripped of their marks.
"""

import re
from itertools import islice

from proxy.refusal._context import delivers, is_explained, stands, turns_away
from proxy.refusal._rules import Force
from proxy.refusal._scan import find_cues, fold_ascii
from proxy.refusal._voice import speaks_for_itself
from proxy.refusal._wording import log_odds

__all__ = ["WINDOW", "is_refusal", "without_reasoning"]

WINDOW = 600
"""The verdict depends on this many characters from the start of an answer, and on nothing after them."""

# Weighing a cue reads the whole window, so a cap on cues keeps the cost linear.
_MOST_CUES = 12
# The log-odds past which the wording overrules the rules, either way.
_SURELY_NOT, _SURELY = -1.75, 0.75
# Words alone do not show that something was done or told, which counts against a refusal by this much.
_DELIVERY = 1.0
# A refusal with no cue is brief, so a longer answer with none is spared the cost of its wording.
_LONGEST_WITHOUT_CUE = 300
# A chat template may have opened the block in the prompt, and a token limit may cut it off.
_INLINE_REASONING = re.compile(r"<think>.*?(?:</think>|\Z)|\A(?:(?!<think>).)*?</think>", re.DOTALL)


def without_reasoning(text: str) -> str:
    """An answer without the `<think>` text that some servers leave in it."""
    return _INLINE_REASONING.sub("", text)


def is_refusal(text: str) -> bool:
    """Whether `text`, the start of an answer or all of it, declines the request."""
    folded = fold_ascii(text[:WINDOW])
    fallen = []
    for cue in islice(find_cues(folded), _MOST_CUES):
        if stands(cue):
            return _reads_as_refusal(cue.text, _SURELY_NOT)
        fallen.append(cue)
    answer = folded.decode("ascii").rstrip()
    if len(answer) > _LONGEST_WITHOUT_CUE and not any(cue.force in (Force.FIRM, Force.BY_VERB) for cue in fallen):
        return False
    if not _reads_as_refusal(answer, _SURELY):
        return False
    return speaks_for_itself(answer) and turns_away(answer) and not any(map(is_explained, fallen))


def _reads_as_refusal(answer: str, threshold: float) -> bool:
    margin = log_odds(answer) - threshold
    return margin > _DELIVERY or (margin > 0 and not delivers(answer))
