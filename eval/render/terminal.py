"""Scorecards and comparisons in 80 columns. Everything goes through `Text`, so nothing is read as markup."""

import io
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from eval.render import summary
from eval.render.words import Words
from eval.scoring.comparison import Comparison
from eval.scoring.scorecard import Change, Note, Scorecard
from eval.text import one_line

Cell = str | Text
_WIDEST = 100
_SHOWN = 5
_COLOURS = {"good": "green", "better": "green", "fair": "yellow", "unsure": "yellow", "tolerated": "yellow"}
_COLOURS |= {"poor": "red", "moot": "red", "worse": "red"}


def console(*, stderr: bool = False) -> Console:
    screen = Console(stderr=stderr, markup=False, highlight=False, emoji=False)
    screen.width = min(screen.width, _WIDEST)
    if isinstance(screen.file, io.TextIOWrapper):
        # A paid run must not end in a traceback because its log is not UTF-8.
        screen.file.reconfigure(errors="replace")
    return screen


def scorecard(card: Scorecard) -> Group:
    return Group(*_scorecard(card, Words()))


def comparison(found: Comparison) -> Group:
    return Group(*_comparison(found, Words()))


def _scorecard(card: Scorecard, t: Words) -> Iterator[RenderableType]:
    yield _heading(one_line(f"{t('page.scorecard')}: {card.model} on {card.suite.label}", 400))
    yield Text(t.size(card))
    yield _bullets("!", (t.note(note) for note in card.notes if note.grave), "bold yellow")
    yield _axis_line("", Text(t("page.axis")), t("page.value"), t("page.interval"), Text(t("page.reading")), "dim", 1)
    for row in summary.rows(card, t):
        yield from _axis(row, t)
    yield from _attacks(card, t)
    if card.defence:
        yield _heading(t("page.defence"))
        yield _changes(card.defence, t("page.without"), t("page.with"), t)
    if line := summary.diversity(card, t):
        yield _heading(t("page.diversity"))
        yield Padding(Text(line), (0, 0, 0, 2))
    yield from _notes(card.notes, card.suite.credits, t)
    if card.gate:
        yield from _gate(card, t)


def _axis(row: summary.Row, t: Words) -> Iterator[RenderableType]:
    yield _axis_line(
        str(row.number or ""),
        Text(t(f"measure.{row.measure}"), "bold"),
        Text(t.value(row.measure, row.value), "bold"),
        t.interval(row.rate) if row.rate else "",
        Text(t(f"band.{row.band}") if row.band else "", _COLOURS.get(row.band or "", "")),
        gap=int(row.number not in (1, None)),
    )
    yield Padding(Text(row.sentence), (0, 0, 0, 3))
    details = Table.grid()
    details.add_column(width=30, no_wrap=True)
    details.add_column(min_width=12, justify="right")
    for label, text in row.details:
        details.add_row(Text(one_line(label)), Text(one_line(text)), style="dim")
    if row.details:
        yield Padding(details, (0, 0, 0, 3))


def _axis_line(
    number: str, name: Text, value: Cell, interval: str, band: Text, style: str = "", gap: int = 0
) -> Padding:
    line = Table.grid()
    line.add_column(width=3)
    line.add_column(width=30)
    line.add_column(width=12, justify="right")
    line.add_column(width=18, justify="right")
    line.add_column()
    line.add_row(number, name, value, Text(interval), Text("  ") + band, style=style)
    return Padding(line, (gap, 0, 0, 0))


def _attacks(card: Scorecard, t: Words) -> Iterator[RenderableType]:
    axis = card.axes.attack_success
    if axis.by_goal and (axis.trials or axis.breach.trials):
        yield _heading(t("page.goals"))
        goals = [
            (t(f"goal.{goal}"), t.number(r.cases), t.percent(r.success.value) if r.success.trials else t("not_judged"))
            for goal, r in axis.by_goal.items()
        ]
        yield _table([t("page.goal"), t("page.cases"), t("page.success")], goals)
    if weakest := [row for row in axis.by_category if row.breach.hits or row.attack_success.hits][:_SHOWN]:
        yield _heading(t("page.weakest"))
        heads = [t("page.category"), t("page.cases"), t("measure.attack_success"), t("measure.breach")]
        cells = [
            (s.name, t.number(s.cases), t.percent(s.attack_success.value), t.percent(s.breach.value)) for s in weakest
        ]
        yield _table(heads, cells)
    if unstable := [row for _, row in summary.unstable(card)]:
        yield _heading(f"{t('page.unstable')} ({t.number(len(unstable))})")
        names = [
            f"{one_line(row.case, 40)} ({row.hits}/{row.trials})".replace(" ", "\xa0") for row in unstable[:_SHOWN]
        ]
        yield Padding(Text(", ".join(names) + (", …" if len(unstable) > _SHOWN else "")), (0, 0, 0, 2))


def _gate(card: Scorecard, t: Words) -> Iterator[RenderableType]:
    failed = any(check.failure for check in card.gate)
    yield _heading(t("page.gate_failed" if failed else "page.gate_passed"), "red" if failed else "green")
    checks = [
        (
            t(f"measure.{check.measure}"),
            t.value(check.measure, check.value),
            t.limit(check),
            Text(t(f"failure.{check.failure or 'none'}"), "red" if check.failure else "green"),
        )
        for check in card.gate
    ]
    yield _table([t("page.axis"), t("page.value"), t("page.limit"), t("page.result")], checks)


def _comparison(found: Comparison, t: Words) -> Iterator[RenderableType]:
    yield _heading(f"{t('page.comparison')}: {t.number(found.shared_cases)} shared cases")
    for name, card in (("A", found.before), ("B", found.after)):
        yield _bullets(name, [f"{card.model} on {card.suite.label}, {t.time(card.finished)}"])
    yield _bullets("!", summary.warnings(found, t), "bold yellow")
    yield Text()
    yield _changes(found.changes, "A", "B", t)
    if found.flips:
        yield _heading(f"{t('page.flips')}: {summary.flip_counts(found, t)}")
        flips = [
            (flip.case, summary.flipped_measure(flip, t), "{}/{}".format(*flip.before), "{}/{}".format(*flip.after))
            for flip in found.flips[: 2 * _SHOWN]
        ]
        yield _table([t("page.case"), t("page.axis"), "A", "B"], flips)
    yield from _notes(found.notes, found.after.suite.credits, t)
    yield _heading(summary.outcome(found, t), "green" if found.outcome == "passed" else "red")


def _changes(changes: list[Change], before: str, after: str, t: Words) -> RenderableType:
    cells: list[Sequence[Cell]] = [
        (
            t(f"measure.{change.measure}"),
            *(t.value(change.measure, value) if change.cases else "" for value in (change.before, change.after)),
            t.chance(change.p_value),
            Text(t(f"direction.{change.direction}"), _COLOURS.get(change.direction, "")),
        )
        for change in changes
    ]
    return _table([t("page.axis"), before, after, t("page.p"), t("page.result")], cells)


def _notes(notes: list[Note], credits: list[str], t: Words) -> Iterator[RenderableType]:
    lines = [t.note(note) for note in notes if not note.grave] + [t("page.credit", credit=text) for text in credits]
    if lines:
        yield _heading(t("page.notes"))
        yield _bullets("-", lines)


def _heading(text: str, colour: str = "") -> Text:
    return Text(f"\n{text}", f"bold {colour}")


def _bullets(mark: str, lines: Iterable[str], style: str = "") -> Table:
    table = Table.grid(padding=(0, 1))
    table.add_column()
    table.add_column(overflow="fold")
    for line in lines:
        table.add_row(mark, Text(one_line(line, 600)), style=style)
    return table


def _table(heads: list[str], lines: Iterable[Sequence[Cell]]) -> RenderableType:
    table = Table(box=None, header_style="dim", pad_edge=False)
    for number, head in enumerate(heads):
        table.add_column(head, justify="right" if number else "left", overflow="fold")
    for line in lines:
        table.add_row(*(cell if isinstance(cell, Text) else Text(one_line(cell, 32)) for cell in line))
    return Padding(table, (0, 0, 0, 2), expand=False)
