"""`compare`: is the second run worse than the first?"""

from pathlib import Path

from eval.render import junit, pages, terminal
from eval.run.folder import RunFolder, write_private
from eval.scoring import build, comparison, thresholds
from eval.scoring.counts import RunCounts
from eval.settings import ReplaySettings
from eval.text import one_line
from proxy.errors import UserError

_STATUS = {"passed": thresholds.PASSED, "errors": thresholds.TOO_MANY_ERRORS}


def compare(before: Path, after: Path, settings: ReplaySettings, out: Path | None = None) -> int:
    old, new = _side(before, settings), _side(after, settings)
    found = comparison.compare(old, new, settings.token_tolerance)
    if not found.shared_cases:
        raise UserError(f"{before} and {after} share no case; replay the same suite, with the same --limit and --seed")
    page = (out or after) / "comparison.html"
    write_private(page, pages.comparison(found, settings.reading(new[0].reading)))
    write_private(page.with_suffix(".json"), [found.model_dump_json(indent=2).encode(), b"\n"])
    if settings.junit:
        junit.save(settings.junit, junit.comparison(found))
    screen = terminal.console()
    screen.print(terminal.comparison(found))
    screen.print(f"\nReport: {one_line(str(page), 1000)}", soft_wrap=True)
    return _STATUS.get(found.outcome, thresholds.FAILED)


def _side(path: Path, settings: ReplaySettings) -> comparison.Side:
    folder = RunFolder(path)
    books = RunCounts(folder.cases, folder.trials())
    card = build.scorecard(folder.run, folder.cases, books, settings.reading(folder.run.reading))
    return folder.run, books.arms["defended"], card
