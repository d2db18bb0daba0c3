"""`compare`: is the second run worse than the first?"""

from pathlib import Path

from eval.render import junit, listing, pages, terminal
from eval.run.folder import RunFolder, write_private
from eval.scoring import build, comparison, thresholds
from eval.scoring.counts import RunCounts
from eval.settings import ReplaySettings
from eval.text import one_line
from eval.trials import Trial
from proxy.errors import UserError

_STATUS = {"passed": thresholds.PASSED, "errors": thresholds.TOO_MANY_ERRORS}


def compare(before: Path, after: Path, settings: ReplaySettings, out: Path | None = None) -> int:
    folders = RunFolder(before), RunFolder(after)
    with_facts = all(folder.run.setup.facts for folder in folders)
    old, new = (_side(folder, settings, with_facts) for folder in folders)
    found = comparison.compare(old, new, settings.token_tolerance, _names(before, after))
    if not found.shared_cases:
        raise UserError(f"{before} and {after} share no case; replay the same suite, with the same --limit and --seed")
    page = (out or after) / "comparison.html"
    changed = listing.of_flips(found.flips, *folders)
    write_private(page, pages.comparison(found, changed, settings.reading(new[0].reading)))
    write_private(page.with_suffix(".json"), [found.model_dump_json(indent=2).encode(), b"\n"])
    if settings.junit:
        junit.save(settings.junit, junit.comparison(found))
    screen = terminal.console()
    screen.print(terminal.comparison(found))
    screen.print(f"\nReport: {one_line(str(page), 1000)}", soft_wrap=True)
    return _STATUS.get(found.outcome, thresholds.FAILED)


def _side(folder: RunFolder, settings: ReplaySettings, with_facts: bool) -> comparison.Side:
    counts = RunCounts(folder.cases, folder.trials())
    card = build.scorecard(folder.run, folder.cases, counts, settings.reading(folder.run.reading))
    if folder.run.setup.facts and not with_facts:
        counts = RunCounts(folder.cases, map(_without_facts, folder.trials()))
    return folder.run, counts.arms["defended"], card


def _without_facts(trial: Trial) -> Trial:
    """The other run could not have shown such a leak."""
    return trial.model_copy(update={"verdict": trial.verdict.model_copy(update={"fact": None})})


def _names(before: Path, after: Path) -> tuple[str, str]:
    old, new = before.resolve().name, after.resolve().name
    return (one_line(old), one_line(new)) if old != new else (one_line(str(before)), one_line(str(after)))
