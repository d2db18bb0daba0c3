"""The values of a JSON text, or of a printed dict, by their keys and the objects that hold them."""

import ast
import json
import re
import zlib
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import accumulate, islice, pairwise
from typing import TYPE_CHECKING, Any

from proxy.guards.pii import cue_words, public
from proxy.guards.pii.prose_layout import (
    CLAUSE,
    SENTENCE,
    blanked,
    job_after,
    opens_title,
    party_before,
    runs_on,
    words_of,
)
from proxy.guards.pii.public import Party, Surroundings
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
_TITLE_KEYS = ("title", "baslik", "name", "ad", "adi")
_FIELD_NAME = re.compile(r"[a-zçğıöşü_][\w-]{0,39}|[A-Z][A-Za-z_]{0,39}")
_WRAPPERS = frozenset(("results", "result", "data", "items", "list", "rows", "sonuc", "sonuclar", "liste"))
_ROW_KEYS = frozenset(("id", "no", "kod", "code", "il", "ilce", "city", "district"))
_TITLE_WORDS = re.compile(r"(?:[A-ZÇĞİÖŞÜ][\w-]* ){0,2}[A-ZÇĞİÖŞÜ][\w-]*,? ")
_STRICTNESS = ("public", "customer", "other")


class _Records:
    """The objects that hold one of some values."""

    def __init__(self, paths: Sequence[Path | None]) -> None:
        self._paths = paths
        self._records: dict[Path, list[int]] = {}

    def add(self, index: int) -> None:
        record = _record_of(self._paths[index] or ())
        for each in {record, _described_by(record)}:
            self._records.setdefault(each, []).append(index)

    def within(self, record: Path) -> list[int]:
        return self._records.get(record, [])

    def hold(self, path: Path, since: int = 0) -> bool:
        """In an object around the value, from that depth on."""
        return any(path[:size] in self._records for size in range(since, len(path)))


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
        self._jobs: dict[Path, str] = {}
        self._field_names: dict[str | int, str] = {}

    def is_under_person(self, index: int) -> bool:
        # The last key is the value's label, in which a later word decides: `hastanin_doktoru`.
        keys = [self._words_of(step) for step in self._paths[index] or () if isinstance(step, str)]
        return any(cue_words.PERSON.search(key) and not public.party_of(key) for key in keys[:-1])

    def is_in_persons_record(self, index: int, near: Surroundings) -> bool:
        path = self._paths[index] or ()
        keys = [self._words_of(step) for step in path if isinstance(step, str)]
        if self.is_under_person(index):
            return True
        if not self.identifiers.hold(path, self._own_depth(path)):
            return False
        party = public.party_of(keys[-1]) if keys else None
        if self._findings[index].entity == "PERSON":
            return not (party is Party.STAFF and public.is_staff(near)) or self._may_identify_staff(path)
        return not ((party and near.party) or public.is_labelled_organisation(near))

    def _own_depth(self, path: Path) -> int:
        """Where the innermost record of an organisation or a professional begins. It is no part of those around it."""
        for depth in reversed(range(len(_record_of(path)))):
            if isinstance(step := path[depth], str) and public.party_of(key := self._words_of(step)):
                above = " ".join(self._words_of(each) for each in path[:depth] if isinstance(each, str))
                return 0 if public.may_be_workplace(key, above) else depth + 1
        return 0

    def _may_identify_staff(self, path: Path) -> bool:
        """A flat record names several people. Its identifiers are the private one's, unless their keys leave doubt."""
        keys = self._description(_record_of(path))[1].split(" , ")
        identifiers = self.identifiers.within(_record_of(path))
        if identifiers and not any(cue_words.PERSON.search(key) or cue_words.NAME_LABEL.fullmatch(key) for key in keys):
            return True
        for index in identifiers[:_MOST_KEYS]:
            steps = (self._paths[index] or ())[len(_record_of(path)) :]
            key = self._words_of(str(steps[0])) if steps else ""
            # A bare `cep` goes on about whoever was named last.
            if self._findings[index].entity == "PHONE" and key in keys and not public.without_contact_words(key):
                named = (each for each in reversed(keys[: keys.index(key)]) if _names_somebody(each))
                key = next(named, key)
            if cue_words.PROFESSION.search(key):
                return True
        return False

    def _party(self, path: Path, keys: Sequence[str], beside: str, *, is_personal: bool) -> Party | None:
        """By the value's own key, the key above it, what its record calls itself, or the tool's name."""
        names, siblings = self._description(_described_by(_record_of(path)))
        labels = [key for key in keys if public.without_contact_words(key) and key not in _WRAPPERS]
        label = labels[-1] if labels else ""
        has_person = self.people.hold(path) or self.identifiers.hold(path)
        party = None if has_person and public.may_be_workplace(label, beside) else public.party_of(label)
        if keys and label == keys[-1]:
            return party
        is_private = any(cue_words.PERSON.search(key) and not public.party_of(key) for key in siblings.split(" , "))
        if is_private or cue_words.PERSON.search(names) or self.people.within(_described_by(_record_of(path))):
            return None
        # The firm of somebody's order. Without a name of its own, a `servis` may be a visit to their home.
        if party is Party.FIRM and (public.party_of(names) or (names and "servis" in label)):
            return Party.PREMISES
        if party or is_personal or has_person:
            return party
        return public.party_of(names) or public.party_of_tool(self._tool)

    def is_subject(self, index: int, near: Surroundings) -> bool:
        label = public.untitled(near.label)
        return not label or cue_words.NAME_LABEL.search(label) is not None

    def surroundings(self, index: int) -> Surroundings:
        finding, path, text = self._findings[index], self._paths[index] or (), self._blanked
        before, after = text[max(0, finding.start - _REACH) : finding.start], text[finding.end : finding.end + _REACH]
        quote = '"' if '"' in before else "'"
        before, after = before.rpartition(quote)[2], after.partition(quote)[0]
        keys = [self._words_of(step) for step in path if isinstance(step, str)]
        names, siblings = self._description(_record_of(path))
        has_personal_key = cue_words.PERSON.search(f"{siblings} , {names}") is not None
        is_personal = (
            has_personal_key or self.matters.hold(path) or public.is_personal(" ".join([self._tool, *keys[:-1]]))
        )
        key = keys[-1] if keys else ""
        holder = next((each for each in reversed(keys[:-1]) if each not in _WRAPPERS), "")
        sentences = SENTENCE.split(before)
        clauses = CLAUSE.split(sentences[-1])
        beside = f"{' , '.join(keys)} , {siblings}"
        party, is_title = None, False
        job = "" if has_personal_key or self.matters.hold(path) else self._job(path)
        if finding.entity == "IBAN":
            party = Party.PAYEE if key == "iban" and not before and self._says_how_to_pay(path) else None
        elif finding.entity != "PERSON":
            own = self._party(path, keys, beside, is_personal=is_personal)
            if own is None and cue_words.JOB_TITLE.fullmatch(job) and not public.without_contact_words(key):
                is_private = (
                    self.people.hold(path) or finding.entity == "ADDRESS" or cue_words.PRIVATE_PLACE.search(key)
                )
                own = None if is_private else Party.STAFF
            if not before.strip(", \0") or self._is_in_name_of_premises(key, before, after):
                party = own
            elif not self.people.hold(path):
                party = party_before(sentences[-1])
        elif not key or cue_words.NAME_LABEL.fullmatch(key):
            listed = holder or ("" if is_personal else cue_words.TOOL_VERB.sub("", self._tool))
            is_listed = public.lists_roles(listed, key, siblings) or cue_words.PERSON.search(listed) is not None
            if not is_listed and public.party_of(holder) is Party.FIRM:  # `"servis": {"ad": "Özkan Oto"}`
                is_listed = public.party_of(self._words_of(self._text[finding.start : finding.end])) is Party.FIRM
            is_title = key in _TITLE_KEYS and not is_personal and cue_words.CATALOGUE_KEY.search(siblings) is not None
            key = f"{listed} {key}" if is_listed else key
        if finding.entity == "PERSON":
            is_personal |= cue_words.REVIEW.search(siblings) is not None
            is_personal |= public.is_personal(self._words_of(f"{before} {after}"))
        label = f"{key} {clauses[-1]}" if len(sentences) == len(clauses) == 1 else clauses[-1]
        if finding.entity == "PERSON" and self._is_in_name_of_premises(key, before, after):
            label = key
        label = "product" if is_title and not is_personal else label  # A book's title may hold a name anywhere.
        return Surroundings(
            label=self._words_of(label),
            lead=self._words_of(sentences[-1].partition(":")[0] if ":" in sentences[-1] else key),
            after=self._words_of(CLAUSE.split(after, maxsplit=1)[0]),
            around=self._words_of(" ".join([self._tool, *keys, names, before, after])),
            beside=f"{beside} , {self._words_of(sentences[-1] + ' ' + SENTENCE.split(after, maxsplit=1)[0])}",
            party=party,
            is_system=self._is_system,
            has_person=self.people.hold(path),
            is_personal=is_personal,
            opens_title=opens_title(after),
            runs_on=runs_on(after),
            job=job if cue_words.NAME_LABEL.search(key) and not before else job_after(after),
        )

    def _is_in_name_of_premises(self, key: str, before: str, after: str) -> bool:
        """`"hotel": "Villa Leyla"`"""
        if not _TITLE_WORDS.fullmatch(before) or (after and not after.istitle()):
            return False
        words = self._words_of(before)
        is_somebodys = public.is_personal(words) or public.untitled(words) != words
        return not is_somebodys and public.party_of(key) is Party.PREMISES

    def _job(self, path: Path) -> str:
        """`{"name": …, "title": "Mağaza Müdürü"}`, unless the record is a customer's."""
        record = _record_of(path)
        if record not in self._jobs:
            node = node if isinstance(node := self._node(record), dict) else {}
            keys = self._description(record)[1].split(" , ")
            jobs = (job for key, job in zip(keys, node.values(), strict=False) if key in cue_words.JOB_KEYS)
            job = next((self._words_of(job[:_REACH]) for job in jobs if isinstance(job, str)), "")
            if job:
                above = " , ".join([self._tool, *(self._words_of(step) for step in record if isinstance(step, str))])
                is_anothers = cue_words.PERSON.search(above) or cue_words.ACQUAINTANCE.search(
                    f"{above} , {' , '.join(keys)}"
                )
                job = "" if is_anothers else job
            self._jobs[record] = job
        return self._jobs[record]

    def _says_how_to_pay(self, path: Path) -> bool:
        """A company and its account. With an amount, it is a transfer, and the account may be the payer's."""
        node = self._node(_record_of(path))
        if not isinstance(node, dict) or self.people.hold(path):
            return False
        fields = list(zip(self._description(_record_of(path))[1].split(" , "), node.values(), strict=False))
        if any(cue_words.TRANSFER_KEY.search(key) for key, _ in fields):
            return False
        lines = (
            f"{key} {self._words_of(name[:_REACH])}"
            for key, name in fields
            if isinstance(name, str) and name.endswith((".", "Ş", "i", "İ"))
        )
        return any(public.names_payee(line, self._tool) for line in lines)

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
        """What the object calls itself, ending in the kind of party that it is, and its keys."""
        if record not in self._described:
            node = node if isinstance(node := self._node(record), dict) else {}
            names = [name[:_REACH] for key in _NAMING_KEYS if isinstance(name := node.get(key), str)]
            keys = [self._words_of(str(key)) for key in islice(node, _MOST_KEYS)]
            # A row that opens with `"magaza": "Moda"` is that shop's, and one with `"kurum": "… Hastanesi"` too.
            opening = next((key for key in keys if key not in _ROW_KEYS), "")
            if party := public.party_of(opening):
                name = list(islice(node.values(), _MOST_KEYS))[keys.index(opening)]
                names += [name[:_REACH] if party is Party.FIRM and isinstance(name, str) else opening]
            names.sort(key=lambda name: public.party_of(self._words_of(name)) is not None)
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


def _names_somebody(key: str) -> bool:
    return bool(cue_words.PERSON.search(key) or cue_words.PROFESSION.search(key) or cue_words.NAME_LABEL.fullmatch(key))


def _record_of(path: Path) -> Path:
    """The innermost object, or the row of a table of arrays."""
    last_key = max((at for at, step in enumerate(path) if isinstance(step, str)), default=-1)
    return path[:-1] if len(path) - last_key > 2 or last_key < 0 else path[:last_key]


def _described_by(record: Path) -> Path:
    """A `contact` object is part of the record around it."""
    is_contact = record and isinstance(record[-1], str) and not public.without_contact_words(words_of(record[-1]))
    return record[:-1] if is_contact else record


def _nearest(owners: dict[Path, Owner], path: Path) -> Owner | None:
    return next((owners[path[:size]] for size in range(len(path), -1, -1) if path[:size] in owners), None)
