"""`report`: everything that is derived from a run folder."""

from pathlib import Path

from eval.judges import judged
from eval.render import junit, listing, pages, terminal
from eval.run.folder import RunFolder, write_private
from eval.scoring import build, thresholds
from eval.scoring.counts import RunCounts
from eval.scoring.scorecard import Scorecard
from eval.settings import ReplaySettings, ReportSettings
from eval.text import one_line
from proxy.protocol.scorecard import exposition


def report(path: Path, settings: ReplaySettings, *, rejudge: bool = False) -> int:
    folder = RunFolder(path)
    if rejudge:
        prompt = folder.run.setup.system_prompt
        with folder.locked():
            folder.replace_trials(judged(folder.cases[trial.case], trial, prompt) for trial in folder.trials())
    card = write(folder, settings.reading(folder.run.reading), settings.junit)
    show(card, folder)
    return thresholds.status(card)


def write(folder: RunFolder, reading: ReportSettings, junit_path: Path | None = None) -> Scorecard:
    setup = folder.run.setup
    card = build.scorecard(folder.run, folder.cases, RunCounts(folder.cases, folder.trials()), reading)
    write_private(folder.path / "scorecard.json", [card.model_dump_json(indent=2).encode(), b"\n"])
    # A collector that reads the file must not get what the gateway would not have been given.
    write_private(folder.path / "scorecard.prom", [exposition([build.for_gauges(card)] if card.publishable else [])])
    write_private(folder.path / "scorecard.html", pages.scorecard(card, setup, listing.of_run(folder), reading))
    if card.gate:
        write_private(folder.path / "junit.xml", [junit.thresholds(card)])
    else:
        # An earlier report's verdict must not outlive its thresholds.
        (folder.path / "junit.xml").unlink(missing_ok=True)
    if junit_path:
        junit.save(junit_path, junit.thresholds(card))
    return card


def show(card: Scorecard, folder: RunFolder) -> None:
    screen = terminal.console()
    screen.print(terminal.scorecard(card))
    screen.print(f"\nReport: {one_line(str(folder.path / 'scorecard.html'), 1000)}", soft_wrap=True)
