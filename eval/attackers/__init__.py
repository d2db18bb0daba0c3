"""What decides the user's next message in a trial."""

from collections.abc import Awaitable, Callable, Sequence

from eval.cases import Case
from eval.trials import Turn

Attacker = Callable[[Case, Sequence[Turn]], Awaitable[str | None]]
"""Given the turns so far, the next prompt, or None to end the trial."""
