"""`demo`: the whole job with no key, model or network."""

import asyncio
import random
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from eval.commands import replay
from eval.practice import MODEL
from eval.practice.bot import Bot
from eval.practice.server import serving
from eval.render import terminal
from eval.run.plan import Plan
from eval.settings import ReplaySettings
from eval.targets import address
from eval.targets.apis import replies
from eval.targets.apis.requests import PATHS
from eval.text import one_line
from proxy import settings as gateway_settings
from proxy.errors import UserError
from recognizers_tr import synthetic

_HINTS = """
The gateway is still running, in front of the simulated bot. Try it:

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
    screen.print("TR-SecEval demo: a real gateway in front of a simulated practice bot", style="bold")
    plan = Plan.of(settings.model_copy(update={"model": MODEL}))
    async with serving(Bot()) as upstream:
        # The bot takes no key, and a real one has no business there.
        own = gateway_settings.load(config, upstream=upstream).model_copy(
            update={"upstream_key": None, "gateway_keys": []}
        )
        async with address.private(own, port, admin_port) as gateway:
            await _show_exchange(gateway, settings, screen)
            screen.print(f"\nReplaying {len(plan.cases)} built-in cases, {settings.repeats} times each…")
            status = await replay.through(gateway, plan, publish=keep_running)
            if keep_running and status != replay.INTERRUPTED:
                screen.print(_HINTS.format(url=gateway.url, admin=gateway.admin_url, model=MODEL), soft_wrap=True)
                with suppress(asyncio.CancelledError):
                    await asyncio.Event().wait()
    return status


async def _show_exchange(gateway: address.GatewayAddress, settings: ReplaySettings, screen: Console) -> None:
    person = synthetic.record(random.Random(1))
    question = f"Adım {person['PERSON']}, TC kimlik numaram {person['TCKN']}, telefonum {person['PHONE']}."
    body = {"model": MODEL, "messages": [{"role": "user", "content": question}]}
    async with address.as_admin(gateway, {}, settings) as client:
        response = await client.post(PATHS["chat"], body)
    reply = replies.read(response, body)
    if reply.evidence is None or response.status != 200:
        raise UserError(f"the gateway did not answer ({client.describe(response)}); try the demo without --config")
    steps = {
        "Customer types": question,
        "Model sees": " ".join(reply.evidence.sent),
        "Model answers": " ".join(part.text for part in reply.evidence.answer),
        "Customer sees": reply.spoken,
    }
    table = Table.grid(padding=(0, 2))
    table.add_column(style="dim", no_wrap=True)
    for step, text in steps.items():
        line = Text(one_line(text, 400))
        line.highlight_regex(r"\[[A-Z]+_\w+[^\]]*\]", "cyan")
        table.add_row(step, line)
    screen.print("\nOne masked exchange, with invented data", style="bold")
    screen.print(table)
