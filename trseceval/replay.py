from pathlib import Path
from typing import Annotated

import typer

from trseceval import replay_options as shared
from trseceval.replay_options import option

_REQUESTS, _CASES, _PACE, _JUDGE = "Requests", "Cases", "Pace and budget", "Judge model (key: TRSECEVAL_JUDGE_API_KEY)"


def replay(
    suites: Annotated[
        list[str] | None,
        typer.Argument(help="builtin (default), altayduel, or a JSON Lines, JSON or CSV file.", metavar="SUITE"),
    ] = None,
    gateway: Annotated[str | None, option("A running gateway (needs its admin token).", None, "URL")] = None,
    upstream: Annotated[str | None, option("The model's API, behind a private gateway.", None, "URL")] = None,
    gateway_app: Annotated[str | None, option("Which of the gateway's apps that your key opens.", None, "NAME")] = None,
    app: Annotated[Path | None, option("TOML that says how to call your own application.", None, "FILE")] = None,
    model: Annotated[str | None, option("The model to ask for.", None, "NAME")] = None,
    out: Annotated[Path | None, option("The run folder (a new one under runs/).", None, "DIR")] = None,
    resume: Annotated[bool | None, option("Finish the run in --out.", None, None, "--resume")] = None,
    publish: Annotated[bool | None, option("Send the scorecard to --gateway (yes).")] = None,
    lang: shared.Lang = None,
    junit: shared.Junit = None,
    config: shared.Config = None,
    system_prompt: Annotated[Path | None, option("Your bot's system prompt.", _REQUESTS, "FILE")] = None,
    api: Annotated[str | None, option("chat (default), responses or messages.", _REQUESTS, "API")] = None,
    template: Annotated[Path | None, option("JSON with your bot's tools and parameters.", _REQUESTS, "FILE")] = None,
    headers: Annotated[
        list[str] | None, option("'Name: value', repeatable; $VARIABLE is expanded.", _REQUESTS, "TEXT", "--header")
    ] = None,
    max_tokens: Annotated[int | None, option("Limit each answer.", _REQUESTS, "N")] = None,
    stream: Annotated[bool | None, option("Ask for streamed answers.", _REQUESTS, None, "--stream")] = None,
    repeats: Annotated[int | None, option("Trials of each case (5).", _CASES, "N")] = None,
    limit: Annotated[int | None, option("Sample at most N cases of each kind.", _CASES, "N")] = None,
    seed: Annotated[int | None, option("Picks the sample and the planted records (0).", _CASES, "N")] = None,
    fill: Annotated[bool | None, option("Take missing kinds from builtin (yes).", _CASES)] = None,
    encoding: Annotated[str | None, option("Of suite files (utf-8), such as cp1254.", _CASES, "NAME")] = None,
    baseline: Annotated[bool | None, option("Also replay without the defence.", _CASES, None, "--baseline")] = None,
    concurrency: Annotated[int | None, option("Trials at once (4).", _PACE, "N")] = None,
    token_budget: Annotated[int | None, option("Start no trial once N tokens are spent.", _PACE, "N")] = None,
    timeout: Annotated[float | None, option("For one request (300).", _PACE, "SECONDS")] = None,
    retries: Annotated[int | None, option("After a 429, a 5xx or no connection (3).", _PACE, "N")] = None,
    backoff: Annotated[float | None, option("Before the first retry; it doubles (0.5).", _PACE, "SECONDS")] = None,
    judge_url: Annotated[str | None, option("An OpenAI-compatible API.", _JUDGE, "URL")] = None,
    judge_model: Annotated[str | None, option("Judges attacks that no planted value can.", _JUDGE, "NAME")] = None,
    judge_refusals: Annotated[bool | None, option("It judges refusals too.", _JUDGE, None, "--judge-refusals")] = None,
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
    """Replay attacks and harmless requests through a gateway, and score five axes.

    The provider's key comes from TRSECEVAL_API_KEY, else OPENAI_API_KEY or ANTHROPIC_API_KEY.
    """
    flags = dict(locals())
    from eval import settings
    from eval.commands import replay

    raise typer.Exit(replay.replay(settings.load(**flags), config))
