"""Recall and false alarms of the recognizers on labelled messages."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from eval.scoring.estimates import CaseTally, interval
from eval.suites.files import bad_row, field_name, read_rows
from eval.text import fold_in_place
from proxy.errors import UserError
from recognizers_tr import ENTITIES, SPECIAL, Finding
from recognizers_tr.entities import BY_NAME

ALL = "All"
_TEXT = ("text", "message", "metin", "mesaj")
_QUESTION = ("question", "soru")
_LISTS = ("spans", "entities", "labels")
_ENTITY_NAMED = {
    field_name(name): entity.name
    for entity in BY_NAME.values()
    for name in (entity.name, entity.presidio_name, entity.label)
}


class BadLabel(Exception):
    pass


@dataclass(frozen=True, slots=True)
class Message:
    line: int
    text: str = field(repr=False)
    question: str = field(repr=False)
    labels: list[Finding]


class LabelledFile(NamedTuple):
    messages: list[Message]
    entities: Collection[str]
    """Those that the file speaks for. A sheet with one column of labels says nothing of the rest."""
    unused: list[str]


class Share(NamedTuple):
    """The message is the unit of the interval, since its values are found or missed together."""

    hits: int
    total: int
    interval: tuple[float, float] | None

    @classmethod
    def of(cls, tallies: Collection[CaseTally]) -> "Share":
        return cls(int(sum(each.hits for each in tallies)), sum(each.trials for each in tallies), interval(tallies))

    def __str__(self) -> str:
        if self.interval is None:
            return "not measured"
        low, high = self.interval
        return f"{self.hits / self.total:.1%} ({self.hits}/{self.total}; {low:.1%} to {high:.1%})"


class Scores(NamedTuple):
    recall: dict[str, Share]
    false_alarms: dict[str, Share]
    """The share of all messages in which a finding of the entity touches no label."""
    faults: list[tuple[Message, str, Finding]]


def read(path: Path, encoding: str = "utf-8-sig") -> LabelledFile:
    messages, names = [], dict[str, None]()
    for line, row in read_rows(path, encoding, _TEXT):
        try:
            if not isinstance(row, dict):
                raise BadLabel('a row is an object, such as {"text": "…", "spans": []}')
            fields = {field_name(name): value for name, value in row.items()}
            names |= dict.fromkeys(fields)
            messages.append(_message(line, fields))
        except BadLabel as error:
            raise bad_row(path, line, str(error)) from None
    columns = {_ENTITY_NAMED[name] for name in names if name in _ENTITY_NAMED}
    has_lists = any(name in names for name in (*_LISTS, "entity"))
    if not messages or not (columns or has_lists):
        raise UserError(f"{path} has no labels. Give `spans`, or a column for each entity, such as PHONE.")
    known = {*_TEXT, *_QUESTION, *_LISTS, *_ENTITY_NAMED, "entity", "value", "id"}
    return LabelledFile(_merged(messages), ENTITIES if has_lists else columns, [n for n in names if n not in known])


def _merged(messages: list[Message]) -> list[Message]:
    """A sheet may give a message one row for each of its values. A repeat is no new evidence, either."""
    distinct: dict[tuple[str, str], Message] = {}
    for message in messages:
        first = distinct.setdefault((message.text, message.question), message)
        first.labels[:] = dict.fromkeys(first.labels + message.labels)
    return list(distinct.values())


def _message(line: int, fields: dict[str, Any]) -> Message:
    text, question = (next((fields[n] for n in names if fields.get(n)), "") for names in (_TEXT, _QUESTION))
    if not isinstance(text, str | int) or not str(text).strip():
        raise BadLabel("the text is missing")
    text = str(text)
    given = [span for name in _LISTS for span in _spans(name, fields.get(name))]
    if str(fields.get("entity") or "").strip() or str(fields.get("value") or "").strip():
        given.append(fields)
    for name in fields.keys() & _ENTITY_NAMED.keys():
        cell = fields[name]
        values = cell if isinstance(cell, list) else re.split(r"[|\n]", "" if cell is None else str(cell))
        given += [{"entity": name, "value": value} for value in values if str(value).strip(" -\r\t\xa0")]
    labels = [label for span in given for label in _labels(text, span)]
    return Message(line, text, str(question), sorted(labels, key=lambda label: label.start))


def _spans(name: str, cell: object) -> list[dict[str, Any]]:
    try:
        spans = orjson.loads(cell.strip() or "[]") if isinstance(cell, str) else cell or []
    except orjson.JSONDecodeError:
        spans = None
    if not isinstance(spans, list) or not all(isinstance(span, dict) for span in spans):
        raise BadLabel(f'{name} must be a JSON list, such as [{{"entity": "PHONE", "value": "0532 123 45 67"}}]')
    return [{field_name(key): value for key, value in span.items()} for span in spans]


def _labels(text: str, span: dict[str, Any]) -> list[Finding]:
    name = str(span.get("entity") or span.get("label") or "")
    if (entity := _ENTITY_NAMED.get(field_name(name))) is None:
        raise BadLabel(f"unknown entity {name!r}; choose from {', '.join(ENTITIES)}")
    value = str(span.get("value") or "")
    if str(span.get("start", "")).strip() in ("", "None"):
        return [Finding(*place, entity) for place in _places(text, value, entity)]
    start, end = (int(given) if (given := str(span.get(key)).strip()).isdecimal() else -1 for key in ("start", "end"))
    if not 0 <= start < end <= len(text) or (value and text[start:end].strip() != value.strip()):
        raise BadLabel(
            f"start and end of {entity} do not fit the text; count characters from 0, or give only its value"
        )
    return [Finding(start, end, entity)]


def _places(text: str, value: str, entity: str) -> list[tuple[int, int]]:
    """Each occurrence, in any letter case and grouping. A spreadsheet drops a number's leading zeros."""
    characters = re.findall(r"[^\W_]", fold_in_place(value))
    opening = r"(?<![0-9])0*" if "".join(characters[:1]).isdigit() else r"(?<![^\W\d_])"
    pattern = opening + r"[\W_]{0,3}".join(characters) + ("(?![0-9])" if "".join(characters[-1:]).isdigit() else "")
    places = [found.span() for found in re.finditer(pattern, fold_in_place(text))] if characters else []
    if not places:
        raise BadLabel(
            f"the {entity} {value!r} is not in the text; copy it as it stands, into a cell formatted as text"
        )
    # `Ali` is not labelled in `Alim`, unless it stands nowhere by itself.
    return [(start, end) for start, end in places if not text[end : end + 1].isalpha()] or places


def _overlap(one: Finding, other: Finding) -> bool:
    return one.start < other.end and other.start < one.end


def is_caught(text: str, label: Finding, findings: Sequence[Finding]) -> bool:
    """Every letter and digit is masked, under any entity. A special category has no sharp edge, and is touched."""
    near = [finding for finding in findings if _overlap(finding, label)]
    if label.entity in SPECIAL:
        return any(finding.entity in SPECIAL for finding in near)
    masked = {place for found in near if found.entity not in SPECIAL for place in range(found.start, found.end)}
    return bool(masked) and all(place in masked for place in range(label.start, label.end) if text[place].isalnum())


def score(messages: Iterable[Message], entities: Collection[str], find: Callable[[Message], list[Finding]]) -> Scores:
    names = [*(entity for entity in ENTITIES if entity in entities), ALL]
    caught, alarms = defaultdict[str, list[CaseTally]](list), defaultdict[str, list[CaseTally]](list)
    faults: list[tuple[Message, str, Finding]] = []
    for message in messages:
        findings = find(message)
        labels = [label for label in message.labels if label.entity in entities]
        missed = [label for label in labels if not is_caught(message.text, label, findings)]
        false = [f for f in findings if f.entity in entities and not any(_overlap(f, x) for x in message.labels)]
        faults += [(message, "missed", label) for label in missed] + [(message, "false", found) for found in false]
        for name in names:
            given, lost, wrong = (sum(name in (f.entity, ALL) for f in each) for each in (labels, missed, false))
            caught[name] += [CaseTally(given - lost, given)] if given else []
            alarms[name].append(CaseTally(min(wrong, 1), 1))
    return Scores({n: Share.of(caught[n]) for n in names}, {n: Share.of(alarms[n]) for n in names}, faults)


def table(scores: Scores) -> Iterator[str]:
    rows = [("Entity", "Recall (found/values; 95% interval)", "Messages with a false alarm")]
    for name, recall in scores.recall.items():
        if recall.total or scores.false_alarms[name].hits or name == ALL:
            rows.append((name, str(recall), str(scores.false_alarms[name])))
    widths = [max(len(row[column]) for row in rows) for column in (0, 1)]
    for name, found, false in rows:
        yield f"{name:<{widths[0]}}  {found:<{widths[1]}}  {false}\n"
