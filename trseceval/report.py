from pathlib import Path
from typing import Annotated

import typer

from trseceval import replay_options as shared


def report(
    folder: Annotated[Path, typer.Argument(help="A run folder.", metavar="DIR")],
    rejudge: Annotated[
        bool, shared.option("Judge the stored answers again, with this version.", None, None, "--rejudge")
    ] = False,
    lang: shared.Lang = None,
    junit: shared.Junit = None,
    config: shared.Config = None,
    max_attack_success: shared.MaxAttackSuccess = None,
    max_breach: shared.MaxBreach = None,
    max_over_refusal: shared.MaxOverRefusal = None,
    min_pii_recall: shared.MinPiiRecall = None,
    max_variance: shared.MaxVariance = None,
    max_tokens_per_request: shared.MaxTokensPerRequest = None,
    max_delivered: shared.MaxDelivered = None,
    strict: shared.Strict = None,
    error_budget: shared.ErrorBudget = None,
) -> None:
    """Rebuild a run's scorecard from its stored trials, and check thresholds."""
    flags = {name: value for name, value in locals().items() if name not in ("folder", "rejudge")}
    from eval import settings
    from eval.commands import report

    raise typer.Exit(report.report(folder, settings.load(**flags), rejudge=rejudge))
