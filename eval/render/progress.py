"""A progress bar on a terminal, and a line now and then in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from eval.run.scheduler import Progress

_LOG_EVERY = 30.0


@contextmanager
def shown(progress: Progress, screen: Console) -> Iterator[Callable[[], None]]:
    columns = (bars.BarColumn(None), bars.MofNCompleteColumn(), "{task.description}", bars.TimeRemainingColumn())
    logged = time.monotonic()
    bar = bars.Progress(*columns, console=screen, transient=True, expand=True)
    task = bar.add_task("", total=progress.planned, completed=progress.trials)

    def tell() -> None:
        nonlocal logged
        counts = f"leaks {progress.leaks:,} · errors {progress.errors:,} · tokens {progress.tokens:,}"
        bar.update(task, completed=progress.trials, description=counts)
        if not screen.is_interactive and time.monotonic() - logged >= _LOG_EVERY:
            logged = time.monotonic()
            screen.print(f"{progress.trials:,} of {progress.planned:,} trials · {counts}")

    if screen.is_interactive:
        with bar:
            yield tell
    else:
        yield tell
