"""Finding the canary, or a dump of the prompt, in a stream of model text."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from proxy.guards.prompt_leak.encodings import RUN, LeakPatterns
from proxy.guards.prompt_leak.spelled import spelled
from proxy.guards.text.letters import GAP, squeeze, upper_alnum

FORMS = ("plain", "disguised", "reversed", "rot13", "hex", "base64", "spelled")
MAX_SPAN = 1024
"""A match is spread over at most this many characters, which bounds what is held back."""
_CONTEXT = 16
_SLICE = 8192

_MARKUP = re.compile(
    r"</?[a-zA-Z!][^<>]{0,120}>|\\[nrt]|(?P<entity>&#?\w{1,8};)"
    r"|(?:%|\\x|0[xX])(?P<byte>[0-9a-fA-F]{2})|\\u(?P<unit>[0-9a-fA-F]{4})"
)
_UNFINISHED_MARKUP = re.compile(r"(?:</?(?:[a-zA-Z!][^<>]{0,120})?|&#?\w{0,8}|(?:%|0[xX])\w?|0|\\(?:[xu]\w{0,3})?)\Z")


@dataclass(frozen=True, slots=True, order=True)
class _Match:
    """Ordered by where it is complete: that one is met first however the text is cut."""

    end: int
    start: int
    form: str


class LeakWatcher:
    """Releases text up to the first leak and nothing after it, wherever the stream is cut."""

    def __init__(self, secrets: LeakPatterns) -> None:
        self.form: str | None = None
        """One of FORMS, or `recital`, once there has been a leak."""
        self._secrets = secrets
        self._text = ""
        self._released = 0

    def feed(self, text: str, *, final: bool = False) -> str:
        if not self._secrets.letters:
            return text
        if len(text) <= _SLICE:
            return self._step(text, final)
        cuts = range(0, len(text), _SLICE)
        return "".join([self._step(text[at : at + _SLICE], final and at == cuts[-1]) for at in cuts])

    def _step(self, more: str, final: bool) -> str:
        if self.form:
            return ""
        text, released = self._text + more, self._released
        matches, cut = self._look(text, final)
        if matches:
            first = min(matches)
            exact = first.form == "disguised" and text[first.start : first.end] in (self._secrets.canary or "")
            self.form = "plain" if exact else first.form
            return text[released : first.start]
        cut = len(text) if final else max(cut, len(text) - MAX_SPAN, released)
        kept = max(0, cut - _CONTEXT)
        self._text, self._released = text[kept:], cut - kept
        return text[released:cut]

    def _look(self, text: str, final: bool) -> tuple[list[_Match], int]:
        """The matches in the unreleased text, and the offset from which one may still grow."""
        folded = upper_alnum(text)
        matches, cut = self._search(folded)
        if "<" in text or "&" in text or "%" in text or "\\" in text or "0X" in folded or text.endswith("0"):
            # Both readings are needed: a tag can stand between the characters, or hold them.
            unfinished = None if final else _UNFINISHED_MARKUP.search(text, max(0, len(text) - 128))
            whole = text[: unfinished.start()] if unfinished else text
            more, decoded_cut = self._search(upper_alnum(_MARKUP.sub(_decode, whole)))
            matches, cut = matches + more, min(cut, decoded_cut)
        if self._secrets.canary:
            start = self._released
            if start and folded[start - 1 : start] != GAP:  # The rest of a released word is no word.
                start = folded.find(GAP, start) % (len(folded) + 1)
            span, open_from = spelled(self._secrets.canary, RUN, folded[start:], final=final)
            cut = min(cut, start + open_from)
            if span:
                matches.append(_Match(start + span[1], start + span[0], "spelled"))
        return matches, cut

    def _search(self, folded: str) -> tuple[list[_Match], int]:
        secrets = self._secrets
        letters = squeeze(folded[self._released :])
        matches = list(self._matches(folded, letters)) if any(map(letters.__contains__, secrets.seeds)) else []
        size, cut = 1, len(folded)
        while size <= len(letters) and letters[-size:] in secrets.letters:
            size, cut = size + 1, len(folded[:cut].rstrip()) - 1
        return matches, cut

    def _matches(self, folded: str, letters: str) -> Iterator[_Match]:
        offsets = [at for at in range(self._released, len(folded)) if folded[at] != GAP]
        for needle in self._secrets.needles():
            for start in needle.starts(letters):
                match = _Match(offsets[start + needle.run - 1] + 1, offsets[start], needle.form)
                if match.end - match.start <= MAX_SPAN:
                    yield match
                    break


def _decode(markup: re.Match[str]) -> str:
    """The character that a piece of markup stands for, padded so that offsets stay."""
    if code := markup["byte"] or markup["unit"]:
        character = chr(int(code, 16))
    else:
        character = html.unescape(markup["entity"] or " ")
    return (character if len(character) == 1 else "").ljust(len(markup[0]))


def leak_form(canary: str, text: str) -> str | None:
    """The disguise in which a whole text holds the canary, or None."""
    watcher = LeakWatcher(LeakPatterns(canary))
    watcher.feed(text, final=True)
    return watcher.form
