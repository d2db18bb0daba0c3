from pathlib import Path
from typing import Annotated

import typer

from trseceval import replay_options as shared
from trseceval.replay_options import option


def compare(
    before: Annotated[Path, typer.Argument(help="The run to compare against.", metavar="A")],
    after: Annotated[Path, typer.Argument(help="The candidate's run.", metavar="B")],
    out: Annotated[Path | None, option("Where the page and the JSON go (B).", None, "DIR")] = None,
    token_tolerance: Annotated[str | None, option("A rise in tokens that still passes (5%).", None, "SHARE")] = None,
    lang: shared.Lang = None,
    junit: shared.Junit = None,
    config: shared.Config = None,
) -> None:
    """Compare two runs case by case. Exits 1 if B is significantly worse than A."""
    from eval import settings
    from eval.commands import compare

    chosen = settings.load(config, token_tolerance=token_tolerance, lang=lang, junit=junit)
    raise typer.Exit(compare.compare(before, after, chosen, out))
