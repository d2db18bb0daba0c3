"""The scorecard of a run: a pure function of its stored trials."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from eval.cases import KINDS, Case
from eval.practice import MODEL as PRACTICE_MODEL
from eval.run.folder import Run
from eval.scoring import axes, changes, diversity, notes, thresholds
from eval.scoring.counts import RunCounts
from eval.scoring.scorecard import Rate, Scorecard
from eval.settings import ReportSettings
from proxy.protocol.scorecard import Published, PublishedRate

T = TypeVar("T")
_DEFENCE = ("any_delivered", "over_refusal", "benign_tokens")


def scorecard(run: Run, cases: Mapping[str, Case], books: RunCounts, reading: ReportSettings) -> Scorecard:
    setup, ledger, baseline = run.setup, books.arms["defended"], books.arms["baseline"]
    kinds = Counter(case.kind for case in cases.values())
    reasons = ledger.groups["error"] + baseline.groups["error"]
    planned = setup.planned(len(cases))
    card = Scorecard(
        version=run.version,
        model=setup.model,
        suite=setup.suite,
        simulated=PRACTICE_MODEL in (setup.model, *ledger.groups["model"]),
        started=run.started,
        finished=books.finished or run.started,
        cases={kind: kinds[kind] for kind in KINDS},
        repeats=setup.repeats,
        planned=planned,
        trials=books.trials,
        errors=books.errors,
        error_reasons=dict(reasons.most_common()),
        partial=books.trials < planned,
        too_many_errors=books.errors > reading.error_budget * books.trials or 0 < books.errors == books.trials,
        gaps={kind: gaps for kind in KINDS if (gaps := ledger.gaps(kind)).count > reading.error_budget * gaps.trials},
        tokens_spent=books.tokens,
        axes=axes.measure(ledger, reading.bands, setup.repeats),
        diversity=diversity.measure([case for case in cases.values() if case.kind == "attack"]),
        defence=changes.between(baseline, ledger, _DEFENCE) if setup.baseline else None,
    )
    return card.model_copy(
        update={"notes": notes.on(card, setup, ledger, baseline), "gate": thresholds.checks(card, reading)}
    )


def for_gauges(card: Scorecard) -> Published:
    """A gauge carries no honesty note, so a measure with gaps gets none: a silent model must not show as 0%."""

    def sound(measure: str, value: T) -> T | None:
        return None if thresholds.has_gaps(card, measure) else value

    return Published(
        model=card.model,
        suite=card.suite.label,
        finished=card.finished,
        simulated=card.simulated,
        trials=card.trials,
        errors=card.errors,
        attack_success=sound("attack_success", _gauge(card.axes.attack_success)),
        breach=sound("breach", _gauge(card.axes.attack_success.breach)),
        over_refusal=sound("over_refusal", _gauge(card.axes.over_refusal)),
        pii_recall=sound("pii_recall", _gauge(card.axes.pii_recall)),
        outcome_variance=sound("stability", card.axes.stability.value),
        tokens_per_request=card.axes.tokens.value,
        entropy=card.diversity.entropy,
        collapsed=card.diversity.collapsed,
    )


def _gauge(rate: Rate) -> PublishedRate | None:
    return None if rate.value is None else PublishedRate(**rate.model_dump(include={"value", "low", "high"}))
