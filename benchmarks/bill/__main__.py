"""Prints each application's bill through the gateway, as a multiple of its bill without one."""

import argparse
import asyncio

from benchmarks.bill.sessions import APPLICATIONS, bill

_PLACEMENTS = ("auto", "append", "block")


async def _table(sessions: int) -> None:
    print("| Provider and application | " + " | ".join(f"`{each}`" for each in _PLACEMENTS) + " |")
    print("|---" * (1 + len(_PLACEMENTS)) + "|")
    for name, application in APPLICATIONS.items():
        direct = await bill(application, sessions, None)
        ratios = [await bill(application, sessions, placement) / direct for placement in _PLACEMENTS]
        print(f"| {name} | " + " | ".join(f"{ratio:.2f}" for ratio in ratios) + " |")


parser = argparse.ArgumentParser(prog="python -m benchmarks.bill", description=__doc__)
parser.add_argument("--sessions", type=int, default=100)
asyncio.run(_table(parser.parse_args().sessions))
