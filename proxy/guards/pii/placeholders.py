"""Finding placeholders, also as models damage them: in another case, escaped, cut off, or without brackets."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from proxy.guards.pii.entry import Entry
from proxy.guards.pii.vault import TAG_LENGTH

_LONGEST = 256
_TAIL = r'[^\[\]\n"]{0,140}'
_SIGN = re.compile(r"[\[_]")
_TAG = re.compile(r"(?=.*\d)(?=.*[a-z])[a-z2-7]{8}")
_PLAIN_I = str.maketrans("İı", "ii")
_OPEN_BRACKET = re.compile(
    rf"\\?\[[ *`]{{0,3}}(?:[\w\\]{{0,80}}(?:[ -]\w{{0,8}})?|[\w\\]{{1,48}}?(?:_ ?\w{{1,32}}|[ -]\w{{8}}){_TAIL})\Z"
)


class Reference(NamedTuple):
    """A placeholder in a text. One that the model invented, or damaged beyond repair, has no entry."""

    entity: str
    entry: Entry | None


class Lookup(NamedTuple):
    resolve: Callable[[str], Entry | None]
    """By tag."""
    stood: Callable[[str], bool]
    """Whether the application wrote this itself: its own ids may look like placeholders."""


class PlaceholderSyntax:
    def __init__(self, entities: Iterable[str]) -> None:
        self._entities = frozenset(entities)
        names = sorted(self._entities, key=len, reverse=True)
        entity = "|".join(name.replace("_", r"\\?_") for name in names)
        self._loose = re.compile(rf"(?:{entity})\\?_[a-z2-7]{{8}}", re.IGNORECASE)
        self._pattern = re.compile(
            r"\\?\[[ *`]{0,3}(?P<closed>[^\W\d][\w\\]{0,47}?)(?P<gap>\\?_ ?|"
            r"[ -](?=\w{8}\b))(?P<closed_tag>[a-z0-9]{1,32})"
            rf"[ *`]{{0,3}}(?P<hint>[:,;|(–-]{_TAIL}?)?\\?\]"
            rf"|\\?\[(?P<open>{entity})\\?_(?P<open_tag>[a-z0-9]{{0,32}}+)(?!{_TAIL}\])"
            rf"|(?P<loose>{entity})\\?_(?P<loose_tag>[a-z2-7]{{8,32}})",
            re.IGNORECASE,
        )
        self._unfinished = re.compile(rf"(?:{entity})\\?_[a-z0-9]{{0,32}}(?::{_TAIL})?\Z", re.IGNORECASE)
        beginnings = (name.replace("_", "\\_")[:size] for name in names for size in range(1, len(name) + 4))
        plain = (name[:size] for name in names for size in range(1, len(name) + 1))
        self._beginnings = {"\\", *(each.lower() for each in (*beginnings, *plain, *(f"{name}\\" for name in names)))}
        self._longest_beginning = max(map(len, self._beginnings))

    def split(self, text: str, lookup: Lookup, *, final: bool) -> tuple[list[tuple[str, Reference | None]], str]:
        """The settled pieces of `text`, and the tail that may still become a placeholder."""
        if "[" not in text and "_" not in text and (final or text.endswith(" ")):
            return [(text, None)], ""
        pieces: list[tuple[str, Reference | None]] = []
        done = at = 0
        settled = len(text) if final else self._settled(text, 0)
        while (match := self._next(text, at)) and match.start() < settled:
            if (found := self._read(match, lookup)) is None:
                at = match.start() + 1
                continue
            end, reference = found
            pieces += (text[done : match.start()], None), (text[match.start() : end], reference)
            done = at = end
            if done > settled:
                settled = self._settled(text, done)
        pieces.append((text[done:settled], None))
        return pieces, text[settled:]

    def _next(self, text: str, at: int) -> re.Match[str] | None:
        """The pattern is slow, so it starts just before the first sign of a placeholder."""
        sign = _SIGN.search(text, at)
        return sign and self._pattern.search(text, max(at, sign.start() - self._longest_beginning))

    def _settled(self, text: str, start: int) -> int:
        start = max(start, len(text) - _LONGEST)
        if (bracket := text.rfind("[", start)) >= 0 and (found := _OPEN_BRACKET.search(text, max(start, bracket - 1))):
            return found.start()
        if text.find("_", start) >= 0 and (found := self._unfinished.search(text, start)):
            return found.start()
        first = max(start, len(text) - self._longest_beginning, text.rfind(" ") + 1)
        word = text[first:].translate(_PLAIN_I).lower()
        return next((first + at for at in range(len(word)) if word[at:] in self._beginnings), len(text))

    def _read(self, match: re.Match[str], lookup: Lookup) -> tuple[int, Reference] | None:
        """Where the placeholder ends, unless it is none: `CARD_accepted`, or the text of a link."""
        form = "closed" if match["closed"] else "open" if match["open"] else "loose"
        entity, written = match[form].replace("\\", ""), match[f"{form}_tag"]
        tag = written.translate(_PLAIN_I).lower()
        entry, end = lookup.resolve(tag), match.end()
        if form == "closed" and match["hint"] and match["hint"][0] != ":" and self._loose.search(match["hint"]):
            return None  # Several in one pair of brackets.
        if entry is None and form != "closed" and len(tag) > TAG_LENGTH:  # A suffix follows.
            tag, end = tag[:TAG_LENGTH], match.start(f"{form}_tag") + TAG_LENGTH
            entry = lookup.resolve(tag)
        if entry:
            return end if form == "closed" else _after_hint(match.string, end, entry), Reference(entry.entity, entry)
        if form == "loose" or entity not in self._entities or "_" not in (match["gap"] or "_"):
            is_ours = entity in self._entities or (form != "loose" and entity.upper() in self._entities)
            is_invented = is_ours and _TAG.fullmatch(tag) and not lookup.stood(f"{entity}_{written}")
        else:
            is_invented = written == tag or len(tag) == TAG_LENGTH
        return (end, Reference(entity.upper(), None)) if is_invented else None


def _after_hint(text: str, end: int, entry: Entry) -> int:
    """With no closing bracket, only the entry says where its hint ends. The answer may have been cut off in it."""
    for hint in (f": {hint}" for hint in entry.hints.values() if hint):
        following = text[end : end + len(hint)]
        if following == hint or (len(following) > 1 and hint.startswith(following)):
            return end + len(following)
    return end
