"""`trseceval scan`: the personal data in files or standard input."""

import json
import re
import sys
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from proxy.errors import UserError

if TYPE_CHECKING:
    from recognizers_tr import Finding

# What a terminal would obey or hide, rather than show.
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2060-\u2069\ufeff\ud800-\udfff"
_UNSAFE_IN_A_LINE = re.compile(f"[{_CONTROLS}\t\r\n]")
_UNSAFE_IN_A_PAGE = re.compile(f"[{_CONTROLS}]|\r(?!\n)")


class Format(StrEnum):
    TEXT = "text"
    JSONL = "jsonl"
    MASKED = "masked"
    ALLOW = "allow"


@dataclass(frozen=True, slots=True)
class _Document:
    name: str
    text: str = field(repr=False)
    findings: "list[Finding]"


def scan(
    files: Annotated[list[Path] | None, typer.Argument(help="Text files. With none, or -, standard input.")] = None,
    output: Annotated[
        Format,
        typer.Option(
            "--format",
            help="Findings to read (text) or to process (jsonl), the text with placeholders (masked), "
            "or an allow list for the gateway's settings (allow).",
        ),
    ] = Format.TEXT,
    entity: Annotated[list[str] | None, typer.Option(help="Look only for this entity. May be repeated.")] = None,
    encoding: Annotated[str, typer.Option(help="The encoding of the input, such as cp1254 or utf-16.")] = "utf-8-sig",
    labelled: Annotated[
        Path | None,
        typer.Option(help="Your own labelled messages, as JSON Lines or CSV. Gives recall and false alarms by entity."),
    ] = None,
) -> None:
    """Find Turkish personal data in text."""
    from recognizers_tr import ENTITIES, Scanner

    chosen = [name.upper() for name in entity] if entity else ENTITIES
    try:
        scanner = Scanner(chosen)
    except ValueError as error:
        raise UserError(_escaped(str(error))) from None
    if labelled:
        if files or output not in (Format.TEXT, Format.JSONL):
            raise UserError("--labelled takes no other files, and its --format is text or jsonl")
        pieces = _scores(labelled, encoding, chosen, output)
    else:
        texts = [(_escaped(str(path)), _read(path, encoding)) for path in files or [Path("-")]]
        renderers = {Format.TEXT: _readable, Format.JSONL: _jsonl, Format.MASKED: _masked, Format.ALLOW: _allow_list}
        pieces = renderers[output]([_Document(name, text, scanner.find(text)) for name, text in texts])
    for piece in pieces:
        # As bytes, so that neither the locale nor the platform's line ends change the text.
        typer.echo(piece.encode("utf-8", "backslashreplace"), nl=False)


def _scores(path: Path, encoding: str, chosen: Collection[str], output: Format) -> Iterator[str]:
    from recognizers_tr import Scanner
    from trseceval import labelled

    # All are looked for, as in the gateway: a value that is masked as another entity is masked.
    file, scanner = labelled.read(path, encoding), Scanner()
    entities = set(chosen) & set(file.entities)
    scores = labelled.score(file.messages, entities, lambda each: scanner.find(each.text, question=each.question))
    if file.unused:
        typer.echo(_escaped(f"Not used, since they name no entity: {', '.join(file.unused)}"), err=True)
    if output is Format.JSONL:
        for name, recall in scores.recall.items():
            row = {"entity": name, "recall": recall._asdict(), "false_alarms": scores.false_alarms[name]._asdict()}
            yield json.dumps(row) + "\n"
        return
    for message, fault, found in scores.faults:
        value = " ".join(message.text[found.start : found.end].split())
        yield _escaped(f"{path}:{message.line}: {fault:<6} {found.entity} {value}") + "\n"
    yield "\n" * bool(scores.faults)
    yield from labelled.table(scores)


def _read(path: Path, encoding: str) -> str:
    name = "standard input" if str(path) == "-" else _escaped(str(path))
    remedy = "name its encoding, as in --encoding cp1254 or --encoding utf-16"
    try:
        text = (sys.stdin.buffer.read() if str(path) == "-" else path.read_bytes()).decode(encoding)
    except OSError as error:
        raise UserError(f"cannot read {name}: {error.strerror}") from None
    except LookupError:
        raise UserError(f"unknown encoding {encoding!r}; try utf-8, cp1254 or utf-16") from None
    except UnicodeError:
        raise UserError(f"{name} is not {encoding.removesuffix('-sig')} text; {remedy}") from None
    if "\0" in text:
        # It would scan as clean, whatever it holds.
        raise UserError(f"{name} holds NUL characters; if it is text, {remedy}")
    return text


def _escaped(text: str, unsafe: re.Pattern[str] = _UNSAFE_IN_A_LINE) -> str:
    """The escapes are valid in JSON and TOML strings too."""
    return unsafe.sub(lambda char: f"\\u{ord(char[0]):04x}", text)


def _located(document: _Document) -> "Iterator[tuple[Finding, int, int, str]]":
    """Each finding with its line, column and value."""
    text, line, line_start, position = document.text, 1, 0, 0
    for finding in document.findings:
        line += text.count("\n", position, finding.start)
        line_start = text.rfind("\n", position, finding.start) + 1 or line_start
        position = finding.start
        yield finding, line, finding.start - line_start + 1, text[finding.start : finding.end]


def _readable(documents: list[_Document]) -> Iterator[str]:
    for document in documents:
        for finding, line, column, value in _located(document):
            yield f"{document.name}:{line}:{column}: {finding.entity:<8} {_escaped(' '.join(value.split()))}\n"
    if not any(document.findings for document in documents):
        typer.echo("No personal data found.", err=True)


def _jsonl(documents: list[_Document]) -> Iterator[str]:
    for document in documents:
        for finding, line, column, value in _located(document):
            place = {"file": document.name, "line": line, "column": column, "start": finding.start, "end": finding.end}
            row = {**place, "entity": finding.entity, "value": value, "bare": finding.bare}
            yield _escaped(json.dumps(row, ensure_ascii=False)) + "\n"


def _masked(documents: list[_Document]) -> Iterator[str]:
    """Values are numbered, since a hash without the gateway's secret could be reversed by trying every value."""
    from recognizers_tr import canonical

    numbers: dict[str, dict[str, int]] = {}
    for document in documents:
        pieces, position = [], 0
        for finding, _, _, value in _located(document):
            seen = numbers.setdefault(finding.entity, {})
            number = seen.setdefault(canonical(finding.entity, value), len(seen) + 1)
            pieces += [document.text[position : finding.start], f"[{finding.entity}_{number}]"]
            position = finding.end
        masked = "".join(pieces) + document.text[position:]
        yield _escaped(masked, _UNSAFE_IN_A_PAGE) if sys.stdout.isatty() else masked


def _allow_list(documents: list[_Document]) -> Iterator[str]:
    """Without secrets, which belong in no settings file, and special categories, which are no values."""
    from recognizers_tr import SECRETS, SPECIAL, canonical

    values: dict[tuple[str, str], str] = {}
    for document in documents:
        for finding, _, _, value in _located(document):
            if finding.entity not in SECRETS | SPECIAL:
                values.setdefault((finding.entity, canonical(finding.entity, value)), value)
    yield "# These are never masked. Delete any line that is a customer's.\n[pii]\nallow = [\n"
    for (entity, _), value in values.items():
        yield f"    {_escaped(json.dumps(value, ensure_ascii=False))},  # {entity}\n"
    yield "]\n"
