"""An address that the model put together from a list of branches: its street, district and city were fields apart."""

import re
from collections.abc import Callable, Sequence

from proxy.guards._guard import Passage
from proxy.guards.pii import cue_words, public
from proxy.guards.pii.prose_layout import words_of
from proxy.guards.pii.scans import Scan
from proxy.guards.text.json_escapes import unescaped
from recognizers_tr._scan.folding import fold

_WORD = re.compile(r"[a-z]+|[0-9]+")
_KIND_OF_PART = re.compile(r"mah(?:allesi)?|mh|cad(?:desi)?|cd|sok(?:ak|agi)?|sk|bulvari?|blv|no|kat|n?[dt][ae](?:ki)?")
_LONGEST = 100_000


class Directories:
    """The results of tools that look premises up, if they hold nobody's value and speak of no customer."""

    def __init__(self) -> None:
        self._words: list[set[str]] = []
        self._read = 0

    def hold(self, address: str, scans: Sequence[tuple[Passage, Scan]], source_of: Callable[[Passage], str]) -> bool:
        """`scans` are those so far, so that a later result changes no earlier turn."""
        for passage, scan in scans[self._read :]:
            if passage.part == "result" and _is_directory(passage.tool or "", scan):
                found = _WORD.findall(fold(unescaped(source_of(passage)[:_LONGEST])))
                text = " ".join(found)
                if not (cue_words.PERSON.search(text) or cue_words.PRIVATE_PLACE.search(text)):
                    self._words.append(set(found))
        self._read = len(scans)
        words = {word for word in _WORD.findall(fold(address)) if not _KIND_OF_PART.fullmatch(word)}
        return any(words <= each for each in self._words)


def _is_directory(tool: str, scan: Scan) -> bool:
    if scan.findings and not (
        scan.places and all(place.is_public and place.marked != "other" for place in scan.places)
    ):
        return False
    return public.party_of_tool(words_of(tool)) is public.Party.PREMISES and not public.is_personal(words_of(tool))
