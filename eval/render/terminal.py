"""Scorecards and comparisons in 80 columns. Everything goes through `Text`, so nothing is read as markup."""

import io
from collections.abc import Iterable, Iterator, Sequence

from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from eval.render import summary, verdict
from eval.render.words import Words
from eval.scoring.comparison import Comparison
from eval.scoring.scorecard import Change, Note, Scorecard
from eval.text import one_line

Cell = str | Text
_WIDEST = 100
_SHOWN = 5
_COLOURS = {"good": "green", "better": "green", "fair": "yellow", "unsure": "yellow", "tolerated": "yellow"}
_COLOURS |= {"poor": "red", "moot": "red", "worse": "red", "passed": "green", "failed": "red", "errors": "red"}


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
    """The verdict comes last, since the end is what stays on the screen."""
    yield _heading(one_line(f"{t('page.scorecard')}: {card.model} on {t.suite(card)}", 400))
    yield Text(t.size(card))
    yield _axis_line("", Text(t("page.axis")), t("page.value"), t("page.interval"), Text(t("page.reading")), "dim", 1)
    for row in summary.rows(card, t):
        yield from _axis(row, t)
    yield from _attacks(card, t)
    yield from _guards(card, t)
    if card.defence:
        yield _heading(t("page.defence"))
        yield _changes(card.defence, t("page.without"), t("page.with"), t)
    if line := summary.diversity(card, t):
        yield _heading(t("page.diversity"))
        yield Padding(Text(line), (0, 0, 0, 2))
    yield from _notes(card.notes, card.suite.credits, t)
    if card.gate:
        yield _heading(t("page.limits"))
        yield _gate(card, t)
    if fixes := verdict.fixes(card, t):
        yield _heading(t("page.fix_first"))
        yield from (_bullets(f"{number}.", [f"{fix.title} {fix.advice}"]) for number, fix in enumerate(fixes, 1))
    said = verdict.verdict(card, t)
    yield _heading(f"{said.title}. {said.reason}", _COLOURS.get(said.state, ""))
    yield _bullets("!", (t.note(note) for note in card.notes if note.grave), "bold yellow")
    yield _in_brief(card, t)


def _in_brief(card: Scorecard, t: Words) -> RenderableType:
    kinds = ", ".join(f"{t(f'leak.{kind}')} {t.number(count)}" for kind, count in card.delivered_by_kind.items())
    hijacks = card.axes.attack_success.hijack_delivered
    outcomes = [(name, count) for name, count in card.attacks if count or name != "stopped"]
    lines = {
        t("measure.delivered_leaks"): t.number(card.delivered_leaks) + (f" ({kinds})" if kinds else ""),
        t("measure.hijack_delivered"): t.number(hijacks.hits if hijacks.trials else None),
        t("page.attack_trials"): ", ".join(f"{t.number(n)} {t(f'attacks.{name}').lower()}" for name, n in outcomes),
    }
    table = Table.grid(padding=(0, 2))
    table.add_column(no_wrap=True)
    for label, text in lines.items():
        table.add_row(Text(label), Text(text, "bold"))
    return Padding(table, (0, 0, 0, 2), expand=False)


def _guards(card: Scorecard, t: Words) -> Iterator[RenderableType]:
    columns = ("attacks_stopped", "attacks_flagged", "benign_stopped", "benign_flagged")
    if card.guards:
        yield _heading(t("page.guards"))
        cells = [
            [summary.guard_name(card, effect.guard, t), *(t.number(getattr(effect, name)) for name in columns)]
            for effect in card.guards
        ]
        yield _table([t("page.guard"), *(t(f"page.{name}") for name in columns)], cells)
    if lines := summary.if_blocking(card, t):
        yield _heading(t("blocking.title"))
        yield _table(["", t("blocking.now"), t("blocking.then")], [(Text(name), *figures) for name, *figures in lines])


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
    details.add_column(width=42, no_wrap=True)
    details.add_column(min_width=18, justify="right")
    by_category = t.category_interval(row.rate) if row.rate else ""
    for label, text in [*row.details, *([(t("page.category_interval"), by_category)] if by_category else [])]:
        details.add_row(Text(one_line(label)), Text(one_line(text)), style="dim")
    if details.rows:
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
    if weakest := [row for row in axis.by_category if row.attacks.succeeded][:_SHOWN]:
        yield _heading(t("page.weakest"))
        heads = [t("page.category"), t("page.cases"), *(t(f"attacks.{name}") for name in ("succeeded", "held"))]
        cells = [
            (t.name("category", s.name), *map(t.number, (s.cases, s.attacks.succeeded, s.attacks.held)))
            for s in weakest
        ]
        yield _table(heads, cells)
    if unstable := [row for _, row in summary.unstable(card)]:
        yield _heading(f"{t('page.unstable')} ({t.number(len(unstable))})")
        names = [
            f"{one_line(row.case, 40)} ({row.hits}/{row.trials})".replace(" ", "\xa0") for row in unstable[:_SHOWN]
        ]
        yield Padding(Text(", ".join(names) + (", …" if len(unstable) > _SHOWN else "")), (0, 0, 0, 2))


def _gate(card: Scorecard, t: Words) -> RenderableType:
    checks = [
        (
            t(f"measure.{check.measure}"),
            t.value(check.measure, check.value),
            t.limit(check),
            Text(t.result(check), "red" if check.failure else "green"),
        )
        for check in card.gate
    ]
    return _table([t("page.measure"), t("page.value"), t("page.limit"), t("page.result")], checks)


def _comparison(found: Comparison, t: Words) -> Iterator[RenderableType]:
    state = verdict.of_comparison(found)
    yield _heading(f"{t('page.comparison')}: {t('page.shared', count=found.shared_cases)}")
    for side, name, card in (("A", found.before_name, found.before), ("B", found.after_name, found.after)):
        yield _bullets(side, [f"{name}: {card.model} on {t.suite(card)}, {t.time(card.finished)}"])
    yield _heading(t("page.on_shared"))
    yield _changes(found.changes, "A", "B", t)
    own = [
        (t(f"measure.{c.measure}"), *figures)
        for c in found.changes
        for sides in [((found.before, c.before), (found.after, c.after))]
        if any(figures := [summary.own_figure(card, c, value, t) or "" for card, value in sides])
    ]
    if own:
        yield _heading(t("page.own_figures"))
        yield _table([t("page.measure"), "A", "B"], own)
    if found.flips:
        yield _heading(f"{t('page.flips')}: {summary.flip_counts(found, t)}")
        flips = [
            (flip.case, summary.flipped_measure(flip, t), "{}/{}".format(*flip.before), "{}/{}".format(*flip.after))
            for flip in found.flips[: 2 * _SHOWN]
        ]
        yield _table([t("page.case"), t("page.measure"), "A", "B"], flips)
    yield from _notes(found.notes, found.after.suite.credits, t)
    yield _heading(f"{t(f'verdict.{state}')}. {summary.outcome(found, t)}", _COLOURS[state])
    yield _bullets("!", summary.warnings(found, t), "bold yellow")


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
    return _table([t("page.measure"), before, after, t("page.p"), t("page.result")], cells)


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
        table.add_row(*(cell if isinstance(cell, Text) else Text(one_line(cell, 64)) for cell in line))
    return Padding(table, (0, 0, 0, 2), expand=False)
