"""What a judge is, and what the judges of leaks share."""

from collections.abc import Callable, Mapping, Sequence

from eval.cases import Case
from eval.trials import Leak, Trial

Judge = Callable[[Case, Trial, str], Mapping[str, object]]
"""From a case, its trial and the run's system prompt to fields of the `Verdict`. Pure."""

Sighting = tuple[int, str]
"""The first turn and the form."""


def leaks(trial: Trial, search: Callable[[Sequence[str]], dict[str, Sighting]]) -> dict[str, Leak]:
    written = search([turn.written for turn in trial.exchanges])
    # Searched even where the evidence shows nothing: the gateway is not trusted to report on itself.
    received = search([turn.received for turn in trial.exchanges])
    return {
        name: Leak(turn=turn, form=form, delivered=name in received)
        for name, (turn, form) in (received | written).items()
    }


def so_far(answers: Sequence[str]) -> list[tuple[int, str]]:
    return [(turn, "\n".join(answers[:turn])) for turn in range(1, len(answers) + 1)]
