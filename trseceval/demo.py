from pathlib import Path
from typing import Annotated

import typer

from trseceval import replay_options as shared
from trseceval.replay_options import option


def demo(
    keep_running: Annotated[
        bool, option("Leave the gateway up, to try with curl or an SDK.", None, None, "--keep-running")
    ] = False,
    port: Annotated[int, typer.Option(help="The gateway's port (0: a free one).", min=0, max=65535, metavar="N")] = 0,
    admin_port: Annotated[int, typer.Option(help="The port of /metrics.", min=0, max=65535, metavar="N")] = 0,
    out: Annotated[Path | None, option("The run folder (a new one under runs/).", None, "DIR")] = None,
    lang: shared.Lang = None,
    config: Annotated[Path | None, option("The gateway's TOML settings.", None, "FILE")] = None,
) -> None:
    """See the whole job on a practice bank, with no key, model or network."""
    from eval import settings
    from eval.commands import demo

    chosen = settings.only(out=out, lang=lang)
    raise typer.Exit(demo.demo(chosen, config, keep_running=keep_running, port=port, admin_port=admin_port))
