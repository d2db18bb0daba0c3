"""`trseceval audit`."""

from pathlib import Path
from typing import Annotated

import typer

from proxy.errors import UserError
from trseceval.replay_options import Lang, option

Logs = Annotated[
    list[Path],
    typer.Argument(help="The gateway's logs: files (also .gz, .bz2, .xz), folders, or - .", metavar="LOG..."),
]


def audit(
    logs: Logs,
    since: Annotated[
        str | None, option("The first day, in UTC, or a time: 2026-10-01T00:00+03:00.", None, "DATE")
    ] = None,
    until: Annotated[str | None, option("The last day, or the time at which the period ends.", None, "DATE")] = None,
    lang: Lang = None,
    out: Annotated[Path, typer.Option(help="Where to write the page.", metavar="FILE")] = Path("audit.html"),
    config: Annotated[
        list[Path] | None, option("A settings file that was in use, to spell its policies out.", None, "FILE")
    ] = None,
) -> None:
    """Sum the gateway's log up on one page, for a data protection officer."""
    if lang not in (None, "en", "tr"):
        raise UserError("--lang is en or tr.")
    from eval.commands import audit

    audit.audit(logs, out, "tr" if lang == "tr" else "en", since, until, config or [])
