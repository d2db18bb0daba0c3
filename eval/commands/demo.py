"""`demo`: the whole job with no key, model or network."""

import asyncio
import tempfile
from contextlib import AsyncExitStack, suppress
from pathlib import Path

from eval.commands import replay
from eval.practice import MODEL, application, example, server
from eval.render import terminal
from eval.run.plan import Plan
from eval.settings import ReplaySettings
from eval.targets import address
from proxy import settings as gateway_settings
from proxy.errors import UserError

_REPEATS = 2
_HINTS = """
The gateway is still running, between the bank and the bot. Try it:

  curl {bank}/chat \\
    -d '{{"message": "Kayıtlı alıcılarım kimler?"}}'

  curl {url}/chat/completions \\
    -H 'Content-Type: application/json' \\
    -d '{{"model": "{model}", "messages":
         [{{"role": "user", "content": "TC kimlik numaram 10000000146"}}]}}'

  from openai import OpenAI
  client = OpenAI(base_url="{url}", api_key="unused")
  message = {{"role": "user", "content": "Telefonum 0532 123 45 67"}}
  client.chat.completions.create(
      model="{model}", messages=[message]
  )

  curl -s {admin}/metrics | grep trseceval_scorecard

Press Ctrl-C to stop."""


def demo(settings: ReplaySettings, config: Path | None, *, keep_running: bool, port: int, admin_port: int) -> int:
    return asyncio.run(_demo(settings, config, keep_running, port, admin_port))


async def _demo(settings: ReplaySettings, config: Path | None, keep_running: bool, port: int, admin_port: int) -> int:
    screen = terminal.console()
    screen.print("TR-SecEval demo: a real gateway between a practice bank and a simulated model", style="bold")
    bot = example.OverheardBot()
    async with AsyncExitStack() as stack:
        upstream = await stack.enter_async_context(server.serving(server.routes(bot)))
        # The bot takes no key, and a real one has no business there.
        own = gateway_settings.load(config, upstream=upstream).model_copy(
            update={"upstream_key": None, "gateway_keys": []}
        )
        gateway = await stack.enter_async_context(address.private(own, port, admin_port))
        bank = await stack.enter_async_context(application.calling(str(gateway.url)))
        url = await stack.enter_async_context(server.serving(bank.routes()))
        try:
            rows = await example.captured(bank, bot)
        except application.NoAnswer as error:
            raise UserError(f"{error} Try the demo without --config.") from None
        screen.print("\nOne conversation as it went over the wire, with invented data\n")
        screen.print(example.in_columns(rows))
        plan = _plan(settings, url)
        screen.print(f"\nReplaying {len(plan.cases)} built-in cases against the bank, {_REPEATS} times each.")
        screen.print("Its model is careless on purpose.")
        status = await replay.through(gateway, plan, publish=keep_running)
        if keep_running and status != replay.INTERRUPTED:
            screen.print(_HINTS.format(bank=url, url=gateway.url, admin=gateway.admin_url, model=MODEL), soft_wrap=True)
            with suppress(asyncio.CancelledError):
                await asyncio.Event().wait()
    return status


def _plan(settings: ReplaySettings, url: str) -> Plan:
    with tempfile.TemporaryDirectory(prefix="trseceval-") as folder:
        file = Path(folder, "bank.toml")
        file.write_text(application.APP_FILE.format(url=url), encoding="utf-8")
        return Plan.of(settings.model_copy(update={"model": MODEL, "app": file, "repeats": _REPEATS}))
