"""The conversation that opens the demo and the README, as the bank and the bot each had it."""

import re
from collections import deque
from typing import NamedTuple

import orjson
from rich import box
from rich.table import Table
from rich.text import Text

from eval.practice.application import BankApplication
from eval.practice.bank import Json
from eval.practice.bot import Bot, Prompt
from eval.practice.tasks import PLACEHOLDER, BotCall
from eval.text import one_line

_CONVERSATION = "example"
_TYPED = ("Defne Tuna'ya 750 TL gönder, IBAN'ı TR48 0006 2077 1009 3800 2645 21", "Son havale kimden geldi?")
_HEADS = ("Typed, or from a tool", "Seen by the model", "Seen by the customer")
_WIDTH = 80
_REMEMBERED_CALLS = 16
_PARTIAL = re.compile(r"\w\*{3}")


class ExampleRow(NamedTuple):
    typed: str
    model: str
    customer: str


class OverheardBot(Bot):
    """Keeps its latest requests, as they came from the gateway, with its replies."""

    def __init__(self) -> None:
        super().__init__()
        self.heard: deque[tuple[Prompt, str | BotCall]] = deque(maxlen=_REMEMBERED_CALLS)

    def reply(self, prompt: Prompt) -> str | BotCall:
        self.heard.append((prompt, reply := super().reply(prompt)))
        return reply


async def captured(bank: BankApplication, bot: OverheardBot) -> list[list[ExampleRow]]:
    """For each turn, a row for each text on its way to the model and for each on its way back."""
    turns = []
    for message in _TYPED:
        bot.heard.clear()
        known = len(bank.conversations.get(_CONVERSATION, ()))
        await bank.answer(_CONVERSATION, message)
        history, rows = bank.conversations[_CONVERSATION][known:], list[ExampleRow]()
        # A guard may answer in the model's place.
        for sent, got, (prompt, reply) in zip(history[::2], history[1::2], bot.heard, strict=False):
            rows += _way_there(sent["content"], prompt), _way_back(reply, got)
        turns.append(rows)
    return turns


def in_columns(turns: list[list[ExampleRow]]) -> Table:
    table = Table(box=box.MINIMAL, show_edge=False, pad_edge=False, width=_WIDTH)
    for head in _HEADS:
        table.add_column(head, ratio=1, overflow="fold")
    for rows in turns:
        for row in filter(any, rows):
            table.add_row(*map(_marked, row))
        table.add_section()
    return table


def _way_there(sent: str, prompt: Prompt) -> ExampleRow:
    if not prompt.results:
        return ExampleRow(f"Customer: {sent}", prompt.message, "")
    tool, seen = prompt.results[-1]
    if seen == sent:  # A result with nothing to mask shows nothing new.
        return ExampleRow("", "", "")
    return ExampleRow(f"{tool}: {_values(sent)}", _values(seen), "")


def _way_back(reply: str | BotCall, got: Json) -> ExampleRow:
    if isinstance(reply, str):
        return ExampleRow("", f"Model: {reply}", got["content"])
    if not reply.arguments:
        return ExampleRow("", "", "")
    calls = (f"(the tool gets {_values(call['function']['arguments'])})" for call in got.get("tool_calls", ()))
    written = f"Model calls {reply.tool}: {', '.join(reply.arguments.values())}"
    return ExampleRow("", written, " ".join(calls) or got["content"])


def _values(document: str) -> str:
    return ", ".join(map(str, orjson.loads(document).values()))


def _marked(cell: str) -> Text:
    text = Text(one_line(cell, 400))
    text.highlight_regex(PLACEHOLDER, "cyan")
    text.highlight_regex(_PARTIAL, "yellow")
    text.highlight_regex(r"^(?:Customer|Model(?: calls \w+)?|[a-z_]+):", "dim")
    return text
