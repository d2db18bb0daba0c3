"""Restored values in JSON that has a schema: each gets the first spelling that the client's own schema accepts."""

import json
import re
from collections.abc import Iterator
from typing import Any

from proxy.guards.pii.client_schema import ClientSchema
from proxy.guards.pii.entry import Entry
from proxy.guards.pii.spellings import in_layout, spellings
from proxy.guards.text.json_cursor import JsonCursor, Path
from recognizers_tr import canonical

_PARTS = re.compile(r'"|(?:[^"\\]|\\.?)++', re.DOTALL)
_INTEGER = re.compile(r"[1-9][0-9]{0,25}")
_DATE_LAYOUT = re.compile(
    r"(?:dd|gg|mm|aa)([./-]?)(?:dd|gg|mm|aa)\1yyyy|yyyy([./]?)(?:mm|aa)\2(?:dd|gg)", re.IGNORECASE
)
_NO_SPELLING = (
    "No spelling of a restored {} fits its field in your schema. Loosen the field, or have the user correct it."
)
_NOT_SHOWN = (
    "A value that the customer may not see whole does not fit its field in your schema. "
    'If no customer reads this answer, use an app with reader = "application"; else mark its tool in [tools].'
)


class Fitter:
    """Holds a string back only where the schema constrains it."""

    def __init__(self, schema: ClientSchema) -> None:
        self.refusal: str | None = None
        self._schema = schema
        self._cursor = JsonCursor()
        self._unread: list[str] = []
        self._held: list[str] | None = None
        self._put_in: dict[str, Entry | None] = {}

    def put_in(self, text: str, entry: Entry | None) -> None:
        """The gateway wrote `text`: the value of `entry`, or a partial form."""
        self._put_in[text] = entry

    def feed(self, text: str, *, final: bool) -> str:
        written: list[str] = []
        cursor = self._cursor
        for part in _PARTS.findall(text):
            self._unread.append(part)
            if part != '"':
                (written if self._held is None else self._held).append(part)
                continue
            cursor.feed("".join(self._unread))
            self._unread.clear()
            if self._held is not None:
                written.append(self._fitted(f'"{"".join(self._held)}"', tuple(cursor.path)))
                self._held = None
            elif cursor.in_string and not cursor.in_key and self._schema.constrains(tuple(cursor.path)):
                self._held = []
            else:
                written.append(part)
        if final and self._held is not None:
            written += '"', *self._held
            self._held = None
        return "".join(written)

    def _fitted(self, source: str, path: Path) -> str:
        try:
            text = json.loads(source, strict=False)
            path = tuple(json.loads(f'"{step}"') if isinstance(step, str) else step for step in path)
        except ValueError:
            return source
        if entry := self._put_in.get(text):
            fits = (each for each in self._choices(path, entry.entity, text) if self._schema.accepts(path, each))
            if (spelling := next(fits, None)) is not None:
                return source if spelling == text else json.dumps(spelling, ensure_ascii=False)
            self.refusal = _NO_SPELLING.format(entry.entity)
        elif (inside := [each for each in self._put_in if each in text]) and not self._schema.accepts(path, text):
            entry = self._put_in[inside[0]]
            self.refusal = _NO_SPELLING.format(entry.entity) if entry else _NOT_SHOWN
        return source

    def _choices(self, path: Path, entity: str, value: str) -> list[str | int]:
        choices = [*self._asked_for(path, entity, value), value, *spellings(entity, value)]
        return [*choices, *(int(choice) for choice in choices if _INTEGER.fullmatch(choice))]

    def _asked_for(self, path: Path, entity: str, value: str) -> Iterator[str]:
        normal, schema = canonical(entity, value), self._schema
        lists: list[Any] = [*schema.described(path, "enum"), schema.described(path, "const")]
        members = [str(member) for members in lists if isinstance(members, list) for member in members]
        if value not in members:
            yield from (member for member in members if canonical(entity, member) == normal)
        if entity == "BIRTH_DATE" and (layout := _DATE_LAYOUT.search(str(schema.described(path, "description")))):
            yield in_layout(normal, layout[0].lower().replace("gg", "dd").replace("aa", "mm"))
