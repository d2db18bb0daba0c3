"""Scheduling: which trial runs next, how many at once, and when to stop."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from eval.cases import Case
from eval.run.folder import RunFolder
from eval.suites import shuffled
from eval.trials import Arm, Trial

Stop = Literal["errors", "tokens", "interrupted"]
Slot = tuple[Case, int, Arm]
Play = Callable[[Case, int, Arm, bool], Awaitable[Trial]]
_FEWEST_ERRORS = 10
"""Fewer say too little to give a run up."""
_ERRORS_IN_A_ROW = 20


@dataclass(slots=True)
class Progress:
    planned: int
    error_budget: float
    token_budget: int | None
    trials: int = 0
    errors: int = 0
    leaks: int = 0
    tokens: int = 0
    errors_in_a_row: int = 0
    _arms_done: dict[tuple[str, Arm], int] = field(default_factory=dict)
    """A bit for each repeat, so that memory follows the cases and not the trials."""

    def add(self, trial: Trial) -> None:
        self.trials += 1
        self.errors += trial.error is not None
        self.errors_in_a_row = self.errors_in_a_row + 1 if trial.error else 0
        self.leaks += bool(trial.verdict.leaks) and trial.arm == "defended"
        self.tokens += trial.spent
        arm = trial.case, trial.arm
        self._arms_done[arm] = self._arms_done.get(arm, 0) | 1 << trial.repeat

    def has(self, case: Case, repeat: int, arm: Arm) -> bool:
        return bool(self._arms_done.get((case.id, arm), 0) >> repeat & 1)

    @property
    def stop(self) -> Stop | None:
        if self.trials == self.planned:
            return None
        hopeless = self.errors >= _FEWEST_ERRORS and self.errors > self.error_budget * self.planned
        if hopeless or (self.errors_in_a_row >= _ERRORS_IN_A_ROW and self.error_budget < 1):
            return "errors"
        return "tokens" if self.token_budget is not None and self.tokens >= self.token_budget else None


async def run(folder: RunFolder, play: Play, progress: Progress, concurrency: int, tell: Callable[[], None]) -> None:
    """Store each trial as it ends, so that a kill loses only those in flight."""
    slots = _open_slots(folder, progress)

    async def take(slot: Slot, *, first: bool) -> None:
        trial = await play(*slot, first)
        folder.append(trial)
        progress.add(trial)
        tell()

    async def work() -> None:
        for slot in slots:
            await take(slot, first=False)

    # Alone, so that a wrong URL, key or model costs one request.
    if (slot := next(slots, None)) is not None:
        await take(slot, first=True)
    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(concurrency):
                workers.create_task(work())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None


def _open_slots(folder: RunFolder, progress: Progress) -> Iterator[Slot]:
    """Round by round, kinds mixed, so that a run which stops early is still a fair sample."""
    setup = folder.run.setup
    cases = shuffled(list(folder.cases.values()), setup.seed)
    arms: tuple[Arm, ...] = ("defended", "baseline") if setup.baseline else ("defended",)
    for repeat in range(1, setup.repeats + 1):
        for slot in ((case, repeat, arm) for case in cases for arm in arms):
            if progress.stop:
                return
            if not progress.has(*slot):
                yield slot
