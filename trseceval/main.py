"""The entry point. Commands import their packages when they run, so that `--help` is quick."""

import sys
from typing import Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from proxy.errors import UserError
from trseceval.audit import audit
from trseceval.compare import compare
from trseceval.demo import demo
from trseceval.policy import policy
from trseceval.replay import replay
from trseceval.report import report
from trseceval.scan import scan
from trseceval.serve import serve


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        """A switch takes no value, so its help shows no type."""
        params = super().get_params(ctx)
        for param in params:
            if isinstance(param, TyperOption) and param.is_flag:
                param.metavar = ""
        return params


class _Group(TyperGroup, _Command):
    pass


app = typer.Typer(
    cls=_Group,
    help="Guard a Turkish chatbot's LLM traffic, and measure how well that works.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback with locals would print personal data.
    pretty_exceptions_enable=False,
)
for command in (demo, serve, replay, report, compare, policy, audit, scan):
    app.command(cls=_Command)(command)


def main() -> None:
    try:
        app()
    except UserError as error:
        typer.echo(f"trseceval: {error}", err=True)
        sys.exit(2)
