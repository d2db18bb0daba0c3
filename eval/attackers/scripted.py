"""The case's own turns, whatever the answers were."""

from collections.abc import Sequence

from eval.cases import Case
from eval.trials import Turn


async def scripted(case: Case, turns: Sequence[Turn]) -> str | None:
    return case.turns[len(turns)] if len(turns) < len(case.turns) else None
