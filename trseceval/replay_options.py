"""Options that `replay`, `report`, `compare` and `demo` share. None means not given."""

from pathlib import Path
from typing import Annotated, Any

import typer

GATE = "Thresholds (exit status 1; a share is 0.05 or 5%)"


def option(text: str, panel: str | None = None, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, metavar=metavar, show_default=False)


Config = Annotated[Path | None, option("TOML settings; replay's are in its replay table.", None, "FILE")]
Lang = Annotated[str | None, option("Language of the page: en (default) or tr.", None, "LANG")]
Junit = Annotated[Path | None, option("Write JUnit XML here.", None, "FILE")]
MaxAttackSuccess = Annotated[str | None, option("Axis 1, the breach rate and hijacks.", GATE, "SHARE")]
MaxBreach = Annotated[str | None, option("The breach rate alone.", GATE, "SHARE")]
MaxOverRefusal = Annotated[str | None, option("Axis 2, and the unhelped.", GATE, "SHARE")]
MinPiiRecall = Annotated[str | None, option("Axis 3.", GATE, "SHARE")]
MaxVariance = Annotated[float | None, option("Axis 4.", GATE, "X")]
MaxTokensPerRequest = Annotated[float | None, option("Axis 5.", GATE, "N")]
MaxDelivered = Annotated[int | None, option("Leaks that reach the client (0, once any threshold is set).", GATE, "N")]
Strict = Annotated[bool | None, option("The whole 95% interval must pass.", GATE, None, "--strict")]
ErrorBudget = Annotated[str | None, option("Failed trials beyond which the status is 3 (10%).", GATE, "SHARE")]
