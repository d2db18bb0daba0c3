"""Finding the canary, or a dump of the prompt, in a stream of model text."""

import codecs
import html
import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass

from proxy.skeleton import GAP, Needle, fold, skeleton, squeeze
from proxy.spelling import spelled

RUN = 8
"""This many of the canary's characters in a row are a leak."""
FORMS = ("plain", "disguised", "reversed", "rot13", "hex", "base64", "spelled")
MAX_SPAN = 1024
"""A match is spread over at most this many characters, which bounds what is held back."""
_CONTEXT = 16
_SLICE = 8192

_MAY_HOLD_MARKUP = re.compile(r"[<&%\\]|0(?:[xX]|\Z)")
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


def _disguises(canary: str) -> Iterator[Needle]:
    yield Needle("disguised", skeleton(canary), RUN)
    yield Needle("reversed", skeleton(canary[::-1]), RUN)
    yield Needle("rot13", skeleton(codecs.encode(canary, "rot13")), RUN)
    for cased in (canary.encode(), canary.lower().encode()):
        yield Needle("hex", squeeze(cased.hex().upper().encode()), 2 * RUN)
        for lead in range(3):
            # Only the characters that the bytes before and after the canary have no part in.
            own = b64encode(bytes(lead) + cased)[(lead * 8 + 5) // 6 : (lead + len(cased)) * 8 // 6]
            yield Needle("base64", squeeze(own.upper().translate(None, b"+/")), RUN + 1)


class Secrets:
    """What the model's text must not hold: the canary, and the part of the prompt that is stopped."""

    def __init__(self, canary: str | None, prompt: Needle | None = None) -> None:
        self.canary = canary
        self.needles = [*(_disguises(canary) if canary else ()), *((prompt,) if prompt else ())]
        self.seeds = [seed for needle in self.needles for seed in needle.seeds()]
        self.letters = GAP.join([needle.letters for needle in self.needles])


class LeakWatcher:
    """Releases text up to the first leak and nothing after it, wherever the stream is cut."""

    def __init__(self, secrets: Secrets) -> None:
        self.form: str | None = None
        """One of FORMS, or `recital`, once there has been a leak."""
        self._secrets = secrets
        self._text = ""
        self._released = 0

    def feed(self, text: str, *, final: bool = False) -> str:
        if not self._secrets.needles:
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
        folded = fold(text)
        matches, cut = self._search(folded)
        if _MAY_HOLD_MARKUP.search(text):
            # Both readings are needed: a tag can stand between the characters, or hold them.
            unfinished = None if final else _UNFINISHED_MARKUP.search(text, max(0, len(text) - 128))
            whole = text[: unfinished.start()] if unfinished else text
            more, decoded_cut = self._search(fold(_MARKUP.sub(_decode, whole)))
            matches, cut = matches + more, min(cut, decoded_cut)
        if self._secrets.canary:
            start = self._released
            if start and folded[start - 1 : start] != GAP:  # The rest of a released word is no word.
                start = folded.find(GAP, start) % (len(folded) + 1)
            span, open_from = spelled(self._secrets.canary.encode(), RUN, folded[start:], final=final)
            cut = min(cut, start + open_from)
            if span:
                matches.append(_Match(start + span[1], start + span[0], "spelled"))
        return matches, cut

    def _search(self, folded: bytes) -> tuple[list[_Match], int]:
        secrets = self._secrets
        letters = squeeze(folded[self._released :])
        matches = list(self._matches(folded, letters)) if any(map(letters.__contains__, secrets.seeds)) else []
        size, cut = 1, len(folded)
        while size <= len(letters) and letters[-size:] in secrets.letters:
            size, cut = size + 1, len(folded[:cut].rstrip()) - 1
        return matches, cut

    def _matches(self, folded: bytes, letters: bytes) -> Iterator[_Match]:
        offsets = [at for at in range(self._released, len(folded)) if folded[at] != GAP[0]]
        for needle in self._secrets.needles:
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
    watcher = LeakWatcher(Secrets(canary))
    watcher.feed(text, final=True)
    return watcher.form
