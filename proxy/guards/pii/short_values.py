"""Values that the gateway restored and that no search finds again: a one-word name, a CVV, a date in another layout."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from proxy import pacing
from proxy.guards._guard import Passage
from proxy.guards.pii.pasted import is_summary
from proxy.guards.pii.spellings import spellings
from recognizers_tr import SECRETS, SPECIAL, Finding

_LONGEST_SHORT = 6
_SHORTEST_TYPED = 5
"""A shorter number is too often a year or an amount."""
_MOST = 64
_BEGINS, _ENDS = re.compile(r"(?<![^\W_])(?<!\d[.,])"), re.compile(r"(?![^\W_]|[.,]\d)")
_HELPING_VERB = re.compile(r" (?:ed(?:er|iyor|eb|el)|et(?:ti|me|mi)|verici)")


class ShortValues:
    """They come back in the next request's history, often with no cue."""

    def __init__(self) -> None:
        self._entities: dict[str, str] = {}
        self._passed: dict[str | None, set[str]] = {}
        """By call: those in its arguments, which its result may repeat."""

    def __bool__(self) -> bool:
        return bool(self._entities)

    def add(self, entity: str, value: str) -> None:
        is_short = value.isalpha() if entity == "PERSON" else len(value) < _LONGEST_SHORT or entity in SPECIAL
        if (is_short or entity in SECRETS or entity == "BIRTH_DATE") and value not in self._entities:
            is_date = entity in ("BIRTH_DATE", "CARD_EXPIRY")
            self._entities |= dict.fromkeys([value, *(spellings(entity, value) if is_date else ())], entity)
            while len(self._entities) > _MOST:
                del self._entities[next(iter(self._entities))]

    def among(self, text: str, findings: tuple[Finding, ...], passage: Passage) -> list[Finding]:
        """Each in its exact spelling, where nothing was found and it does not read as a word ("Umut ederim")."""
        held = [value for value in self._entities if value in text]
        if not held:
            return []
        if passage.part == "arguments":
            self._passed.setdefault(passage.call_id, set()).update(held)
        passed = self._passed.get(passage.call_id, ()) if passage.part in ("arguments", "result") else ()
        is_restored = passage.origin in ("assistant", "tool") or is_summary(text)
        ends, added = [finding.end for finding in findings], []
        for start, end in _places(held, text):
            entity, following = self._entities[text[start:end]], bisect_right(ends, start)
            is_free = following == len(findings) or findings[following].start >= end
            if entity in SECRETS:  # It is never shown back, so elsewhere the same digits are an amount or a date.
                is_json_number = passage.part == "result" and text.endswith(('":', '": '), 0, start)
                is_chance = text[start:end] not in passed or is_json_number
            else:
                is_chance = _is_chance(entity, text, start, end, is_restored)
            if is_free and not is_chance:
                added.append(Finding(start, end, entity, aided=True))
        return added


def _places(values: list[str], text: str) -> Iterator[tuple[int, int]]:
    """The longest at each place. A pattern of the values would be slow to compile, and stay in the cache of `re`."""
    ends: dict[int, int] = {}
    for value in sorted(values, key=len):
        pacing.pause()
        at = -1
        while (at := text.find(value, at + 1)) >= 0:
            if _BEGINS.match(text, at) and _ENDS.match(text, at + len(value)):
                ends[at] = at + len(value)
    done = 0
    for start in sorted(ends):
        if start >= done:
            done = ends[start]
            yield start, done


def _is_chance(entity: str, text: str, start: int, end: int, is_restored: bool) -> bool:
    value = text[start:end]
    if entity != "PERSON":
        return not is_restored and (len(value) < _SHORTEST_TYPED or entity in SPECIAL)
    if is_restored:  # "Defne için" opens many a sentence, and it was the gateway that put the name there.
        return _HELPING_VERB.match(text, end) is not None
    after = text[end : end + 2]
    opens_sentence = text[max(0, start - 4) : start].rstrip(" ")[-1:] in ("", ".", "!", "?", "\n")
    return value.islower() or (opens_sentence and after[:1] == " " and after[1:].islower())
