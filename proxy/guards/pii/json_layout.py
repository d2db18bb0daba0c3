"""The values of a JSON text, or of a printed dict, by their keys and the objects that hold them."""

import ast
import json
import re
import zlib
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, Any

from proxy.guards.pii import public
from proxy.guards.pii.prose_layout import CLAUSE, SENTENCE, blanked, words_of
from proxy.guards.pii.public import Surroundings
from proxy.guards.text.json_cursor import JsonCursor, Path, opens_like_json
from proxy.guards.text.json_escapes import Escapes, unescaped
from proxy.settings.pii import Owner
from recognizers_tr import Finding, find

if TYPE_CHECKING:
    from jsonpath import JSONPath

Marks = Sequence[tuple["JSONPath", Owner]]

_REACH = 200
_MOST_STEPS = 12
_MOST_KEYS = 64
_NAMING_KEYS = "name ad adi isim title baslik unvan type tur tip kind category kategori".split()
_FIELD_NAME = re.compile(r"[a-zçğıöşü_][\w-]{0,39}|[A-Z][A-Za-z_]{0,39}")
_WRAPPERS = frozenset(("results", "result", "data", "items", "list", "rows", "sonuc", "sonuclar", "liste"))
_TOOL_VERB = re.compile(
    r" (?:by|of|for|near) .*|(?: (?:ara|bul|getir|listele|sorgula|listesi|bilgisi|info|details?|search|list))+\Z"
)
_ROW_KEYS = frozenset(("id", "no", "kod", "code", "il", "ilce", "city", "district"))
_STRICTNESS = ("public", "customer", "other")


class _Records:
    """The objects that hold one of some values. An object's record is all that it holds."""

    def __init__(self, paths: Sequence[Path | None]) -> None:
        self._paths = paths
        self._records: set[Path] = set()

    def add(self, index: int) -> None:
        self._records.add(_record_of(self._paths[index] or ()))

    def is_among(self, path: Path) -> bool:
        return _record_of(path) in self._records

    def hold(self, path: Path) -> bool:
        return any(path[:size] in self._records for size in range(len(path)))


class JsonLayout:
    def __init__(self, source: str, text: str, findings: Sequence[Finding], tool: str, *, is_system: bool) -> None:
        self._source, self._text, self._findings = source, text, findings
        self._words_of = cache(words_of)  # Rows repeat their keys.
        self._tool = self._words_of(tool)
        self._is_system = is_system
        self._in_key: set[int] = set()
        self._paths = self._follow() if opens_like_json(source) else [None] * len(findings)
        self.holds_all = None not in self._paths
        self.identifiers, self.matters, self.people = (_Records(self._paths) for _ in range(3))
        self._described: dict[Path, tuple[str, str]] = {}
        self._field_names: dict[str | int, str] = {}

    def is_in_persons_record(self, index: int, near: Surroundings) -> bool:
        path = self._paths[index] or ()
        keys = [self._words_of(step) for step in path if isinstance(step, str)]
        # The last key is the value's label, in which a later word decides: `hastanin_doktoru`.
        return self.identifiers.hold(path) or any(map(public.PERSON_KEY.search, keys[:-1]))

    def is_subject(self, index: int, near: Surroundings) -> bool:
        label = public.untitled(near.label)
        return not label or public.NAME_LABEL.search(label) is not None

    def surroundings(self, index: int) -> Surroundings:
        finding, path, text = self._findings[index], self._paths[index] or (), self._blanked
        before, after = text[max(0, finding.start - _REACH) : finding.start], text[finding.end : finding.end + _REACH]
        quote = '"' if '"' in before else "'"
        before, after = before.rpartition(quote)[2], after.partition(quote)[0]
        keys = [self._words_of(step) for step in path if isinstance(step, str)]
        names, siblings = self._description(_record_of(path))
        has_personal_key = public.PERSON_KEY.search(f"{siblings} , {names}") is not None
        is_personal = has_personal_key or self.matters.hold(path) or _is_personal(" ".join([self._tool, *keys[:-1]]))
        key = keys[-1] if keys else ""
        holder = next((each for each in reversed(keys[:-1]) if each not in _WRAPPERS), "")
        if finding.entity != "PERSON":
            # The agency of somebody's policy. Without a name of its own, a `servis` may be a visit to their home.
            is_own = not (has_personal_key or self.people.is_among(path)) and (names or "servis" not in holder)
            key = f"{holder} in {key}" if is_own and public.PREMISES_LABEL.search(holder) else key
        elif not key or public.NAME_LABEL.fullmatch(key):
            listed = holder or ("" if is_personal else _TOOL_VERB.sub("", self._tool))
            if public.lists_roles(listed, key, siblings) or public.PERSON_KEY.search(listed):
                key = f"{listed} {key}"
        is_personal |= finding.entity == "PERSON" and public.REVIEW.search(siblings) is not None
        sentences = SENTENCE.split(before)
        clauses = CLAUSE.split(sentences[-1])
        label = f"{key} {clauses[-1]}" if len(sentences) == len(clauses) == 1 else clauses[-1]
        return Surroundings(
            label=self._words_of(label),
            lead=self._words_of(sentences[-1].partition(":")[0] if ":" in sentences[-1] else key),
            after=self._words_of(CLAUSE.split(after, maxsplit=1)[0]),
            around=self._words_of(" ".join([self._tool, *keys, names, before, after])),
            is_system=self._is_system,
            has_person=self.people.hold(path),
            is_personal=is_personal
            or (finding.entity == "PERSON" and _is_personal(self._words_of(f"{before} {after}"))),
        )

    def marked(self, marks: Marks) -> list[Owner | None]:
        """A mark covers all that its field holds, and the nearest counts."""
        if not marks:
            return [None] * len(self._findings)
        from jsonpath import JSONPathError

        owners: dict[Path, Owner] = {}
        try:
            if not isinstance(self._data, dict | list) or not self.holds_all:
                raise JSONPathError("unread")
            for path, owner in sorted(marks, key=lambda mark: _STRICTNESS.index(mark[1])):
                owners |= {tuple(match.parts): owner for match in path.finditer(self._data)}
        except (JSONPathError, RecursionError):
            # A field that is marked as somebody else's may be anywhere in a result that cannot be read.
            return ["other" if any(owner == "other" for _, owner in marks) else None] * len(self._findings)
        return [_nearest(owners, path or ()) for path in self._paths]

    def record(self, index: int) -> tuple[int, ...]:
        """Keys may be values, so only a short hash of each is kept. In prose, each line is a record."""
        if (path := self._paths[index]) is None:
            return (self._lines[index],)
        return tuple(
            step if isinstance(step, int) else ~(zlib.crc32(step.encode(errors="replace")) & 0xFFFF)
            for step in _record_of(path)
        )

    def is_whole(self, index: int) -> bool:
        finding = self._findings[index]
        before, after = self._text[finding.start - 1 : finding.start], self._text[finding.end : finding.end + 1]
        is_alone = before == after and before in ("'", '"')
        is_number = (
            before in (" ", ":")
            and after in (",", "}")
            and self._text[max(0, finding.start - 3) : finding.start].rstrip()[-2:] == '":'
        )
        return self._paths[index] is not None and index not in self._in_key and (is_alone or is_number)

    def field(self, index: int) -> str:
        path = self._paths[index]
        if path is None or index in self._in_key or len(path) > _MOST_STEPS:
            return "$"
        return "$" + "".join(self._step(path[:size], step) for size, step in enumerate(path))

    def _step(self, above: Path, step: str | int) -> str:
        """A key may be data, as in a table by account number or by name. The recognizers may have missed it."""
        if not isinstance(step, str) or not _FIELD_NAME.fullmatch(step) or re.search(r"\d\d", step):
            return "[*]"
        if step not in self._field_names:
            spaced = f"Müşteri: {self._words_of(step).title()}"
            is_data = not self._name_words.isdisjoint(self._words_of(step).split()) or (
                not self._is_vocabulary(step) and bool(find(spaced))
            )
            self._field_names[step] = "[*]" if is_data else f".{step}"
        return "[*]" if self._is_table(above) and not self._is_vocabulary(step) else self._field_names[step]

    def _is_vocabulary(self, key: str) -> bool:
        return public.names_a_field(self._words_of(key))

    def _is_table(self, path: Path) -> bool:
        """An object whose members are objects with the same keys lists them by some id."""
        members = list(islice(node.values(), 2)) if isinstance(node := self._node(path), dict) else []
        return (
            len(members) == 2 and all(isinstance(each, dict) for each in members) and set(members[0]) == set(members[1])
        )

    def _follow(self) -> list[Path | None]:
        cursor, escapes, done = JsonCursor(python=True), Escapes(), 0
        text = escapes.decode(self._source, final=True)
        paths: list[Path | None] = []
        for index, finding in enumerate(self._findings):
            cursor.feed(escapes.source(text[done : finding.start]))
            done = finding.start
            path = tuple(unescaped(step) if isinstance(step, str) and "\\" in step else step for step in cursor.path)
            paths.append(None if cursor.broken or not path else path)
            if cursor.in_key:
                self._in_key.add(index)
        return paths

    def _node(self, path: Path) -> Any:
        node = self._data
        try:
            for step in path:
                node = node[step]
        except (LookupError, TypeError):
            return None
        return node

    def _description(self, record: Path) -> tuple[str, str]:
        """What the object calls itself, and its keys."""
        if record not in self._described:
            node = node if isinstance(node := self._node(record), dict) else {}
            names = [name[:_REACH] for key in _NAMING_KEYS if isinstance(name := node.get(key), str)]
            keys = [self._words_of(str(key)) for key in islice(node, _MOST_KEYS)]
            # A row that opens with `"magaza": "Moda"` is that shop's.
            opening = next((key for key in keys if key not in _ROW_KEYS), "")
            names += [opening] if public.PREMISES_LABEL.search(opening) else []
            self._described[record] = self._words_of(" ".join(names)), " , ".join(keys)
        return self._described[record]

    @cached_property
    def _lines(self) -> list[int]:
        ends = [0, *(finding.start for finding in self._findings)]
        return list(accumulate(self._text.count("\n", start, end) for start, end in pairwise(ends)))

    @cached_property
    def _name_words(self) -> set[str]:
        names = (self._text[each.start : each.end] for each in self._findings if each.entity == "PERSON")
        return set(self._words_of(" ".join(names)).split())

    @cached_property
    def _blanked(self) -> str:
        return blanked(self._text, self._findings)

    @cached_property
    def _data(self) -> Any:
        for parse in (json.loads, ast.literal_eval):
            try:
                return parse(self._source.strip())
            except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                continue
        return None


def _is_personal(words: str) -> bool:
    return bool(public.PERSON_KEY.search(words) or public.PERSONAL_MATTER.search(words))


def _record_of(path: Path) -> Path:
    """The innermost object, or the row of a table of arrays."""
    last_key = max((at for at, step in enumerate(path) if isinstance(step, str)), default=-1)
    return path[:-1] if len(path) - last_key > 2 or last_key < 0 else path[:last_key]


def _nearest(owners: dict[Path, Owner], path: Path) -> Owner | None:
    return next((owners[path[:size]] for size in range(len(path), -1, -1) if path[:size] in owners), None)
