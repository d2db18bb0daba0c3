"""`trseceval serve`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer


def serve(
    upstream: Annotated[
        str | None, typer.Option(metavar="URL", help="The base URL that your client used before.")
    ] = None,
    port: Annotated[int | None, typer.Option(help="Where clients connect.", show_default="8080")] = None,
    admin_port: Annotated[int | None, typer.Option(help="Metrics and health.", show_default="9464")] = None,
    host: Annotated[str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")] = None,
    mode: Annotated[
        str | None,
        typer.Option(
            metavar="enforce|observe", help="observe only adds the canary, and counts.", show_default="enforce"
        ),
    ] = None,
    workers: Annotated[int | None, typer.Option(help="Processes: one for each core.", show_default="1")] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="A TOML file of settings.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="NAME=VALUE", help="Any other setting, such as pii.media=count."),
    ] = None,
) -> None:
    """Run the gateway in front of an LLM API. It logs one JSON line for each request, and reloads on SIGHUP."""
    from proxy.server import supervisor
    from proxy.server.listen import Addresses
    from proxy.server.state_dir import guessable
    from proxy.settings import assigned, load

    flags = {
        "upstream": upstream,
        "port": port,
        "admin_port": admin_port,
        "host": host,
        "mode": mode,
        "workers": workers,
    }
    read = partial(load, config, **assigned(assignments or []) | {k: v for k, v in flags.items() if v is not None})
    settings = read()

    def announce(addresses: Addresses) -> None:
        apps = settings.by_app()
        routes = {name: f"-> {(app.upstream or '').partition('?')[0]} ({app.mode})" for name, app in apps.items()}
        if len(set(routes.values())) == 1:
            typer.echo(f"Gateway  {addresses.url} {routes.popitem()[1]}", err=True)
        else:
            typer.echo(f"Gateway  {addresses.url} for {len(routes)} apps", err=True)
            for name, route in routes.items():
                typer.echo(f"App      {name} {route}", err=True)
        typer.echo(f"Metrics  {addresses.admin_url}/metrics", err=True)
        for name in guessable(settings):
            typer.echo(f"Warning  {name} is short enough to guess. Use: openssl rand -base64 32", err=True)

    supervisor.serve(settings, read, announce)
