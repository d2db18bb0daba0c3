"""Finding placeholders in a model's text, also as models mangle them: escaped for markdown, or without brackets."""

import re
from collections.abc import Iterable, Iterator

_LONGEST = 80
_UNFINISHED = re.compile(rf"(?:\\?\[)?(?:[A-Z][\w\\]{{0,{_LONGEST}}}|\\)?\Z")


class PlaceholderSyntax:
    def __init__(self, entities: Iterable[str]) -> None:
        entity = "|".join(sorted(entities, key=len, reverse=True))
        self._pattern = re.compile(
            rf"\\?\[(?P<entity>{entity})\\?_(?P<tag>[a-z0-9]{{1,32}}|[A-Za-z0-9]{{8}})\\?\]"
            rf"|(?P<loose_entity>{entity})\\?_(?P<loose_tag>[a-z2-7]{{8}})"
        )

    def split(self, text: str, *, final: bool) -> tuple[list[tuple[str, re.Match[str] | None]], str]:
        """The settled pieces of `text`, and the tail that may still become a placeholder."""
        settled = len(text) if final or text[-1:].isspace() else _unfinished_from(text)
        pieces: list[tuple[str, re.Match[str] | None]] = []
        done = 0
        for match in self._matches(text):
            if match.start() >= settled:
                break
            pieces += (text[done : match.start()], None), (match[0], match)
            done = match.end()
        settled = max(settled, done)
        pieces.append((text[done:settled], None))
        return pieces, text[settled:]

    def _matches(self, text: str) -> Iterator[re.Match[str]] | tuple[()]:
        return self._pattern.finditer(text) if "_" in text else ()


def _unfinished_from(text: str) -> int:
    last_word = max(text.rfind(" "), len(text) - _LONGEST - 4, 0)
    match = _UNFINISHED.search(text, last_word)
    return match.start() if match else len(text)


def entity_of(match: re.Match[str]) -> str:
    return match["entity"] or match["loose_entity"]


def normalised(match: re.Match[str]) -> str:
    return f"[{entity_of(match)}_{(match['tag'] or match['loose_tag']).lower()}]"


def is_bracketed(match: re.Match[str]) -> bool:
    """Without brackets, only a placeholder that the conversation holds is one: `CARD_accepted` is not."""
    return match["entity"] is not None
