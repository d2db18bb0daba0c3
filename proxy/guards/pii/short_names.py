"""A one-word name that the gateway restored comes back in the next request's history, often with no cue."""

import re
from bisect import bisect_right

from recognizers_tr import Finding

_WORD = re.compile(r"[^\W\d_]+")


def with_short_names(text: str, findings: tuple[Finding, ...], names: list[str]) -> tuple[Finding, ...]:
    """Add each of `names`, in its exact spelling, unless it reads as a word there ("Umut ederim")."""
    if not any(name in text for name in names):
        return findings
    ends, added = [finding.end for finding in findings], []
    for word in _WORD.finditer(text):
        if word[0] in names and not _reads_as_word(text, word):
            following = bisect_right(ends, word.start())
            if following == len(findings) or findings[following].start >= word.end():
                added.append(Finding(word.start(), word.end(), "PERSON", aided=True))
    return tuple(sorted((*findings, *added), key=lambda finding: finding.start))


def _reads_as_word(text: str, word: re.Match[str]) -> bool:
    after = text[word.end() : word.end() + 2]
    opens_sentence = text[max(0, word.start() - 4) : word.start()].rstrip(" ")[-1:] in ("", ".", "!", "?", "\n")
    return after[:1] == " " and after[1:].islower() and (opens_sentence or word[0].islower())
