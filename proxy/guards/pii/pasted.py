"""Telling what the end user typed from what the application pasted into the same message."""

import re

from proxy.guards.text.letters import letters_only
from proxy.settings.pii import PiiSettings


class TypedText:
    def __init__(self, settings: PiiSettings) -> None:
        self._limit = settings.typed_limit
        closers: dict[str, list[str]] = {}
        for opener, closer in settings.context_delimiters:
            closers.setdefault(opener, []).append(closer)
        self._delimiters = [
            (letters_only(opener), _any_of([opener]), _any_of(ends)) for opener, ends in closers.items()
        ]

    def pasted(self, message: tuple[str, ...]) -> list[range]:
        """The stretches of a user message's joined parts that were not typed."""
        size = sum(map(len, message))
        if size > self._limit:
            return [range(size)]
        text = "".join(message)
        letters = letters_only(text)  # A search that ignores case is slow, and most messages need none.
        stretches = []
        for word, opener, closer in self._delimiters:
            if word in letters and (opened := opener.search(text)):
                # To the last closer: a retrieved document may hold one of its own.
                ends = [match.start() for match in closer.finditer(text, opened.end())]
                # Where the question came first, any later "Soru:" is a document's own.
                is_closed = ends and not closer.search(text, 0, opened.start())
                stretches.append(range(opened.start(), ends[-1] if is_closed else size))
        return stretches


def _any_of(delimiters: list[str]) -> re.Pattern[str]:
    # A heading may be in bold: `**Bağlam**:`.
    return re.compile("|".join(re.escape(d).replace(":", r"\*{0,2} ?:") for d in delimiters), re.IGNORECASE)
