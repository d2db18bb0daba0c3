"""The axes in words, so that the terminal and the page say the same."""

from collections.abc import Iterable
from dataclasses import dataclass

from eval.cases import Case
from eval.render.words import Words
from eval.scoring.comparison import Comparison, Flip
from eval.scoring.scorecard import Band, OverRefusal, Rate, Scorecard, Spread, Stability, TokenUse, Unstable
from eval.trials import Trial

Details = list[tuple[str, str]]
_MOST_BENIGN_GROUPS = 4


@dataclass(frozen=True, slots=True)
class Row:
    number: int | None
    """None for the breach rate, which stands beside axis 1."""
    measure: str
    value: float | None
    rate: Rate | None
    band: Band | None
    sentence: str
    details: Details


def rows(card: Scorecard, t: Words) -> list[Row]:
    def row(number: int | None, name: str, axis: Rate | Stability | TokenUse, details: Details, **facts: object) -> Row:
        sentence = t(f"unmeasured.{name}") if axis.value is None else t(f"sentence.{name}", **(dict(axis) | facts))
        known = [(label, text) for label, text in details if text != t("not_measured")]
        return Row(number, name, axis.value, axis if isinstance(axis, Rate) else None, axis.band, sentence, known)

    attack, refusal, recall = card.axes.attack_success, card.axes.over_refusal, card.axes.pii_recall
    stability, tokens = card.axes.stability, card.axes.tokens
    coverage = {"judgeable": attack.judgeable_cases, "attacks": attack.attack_cases}
    return [
        row(1, "attack_success", attack, [(t("detail.delivered"), t.share(attack.delivered))]),
        row(None, "breach", attack.breach, [(t("detail.delivered"), t.share(attack.breach_delivered))], **coverage),
        row(2, "over_refusal", refusal, _refusal_details(refusal, t)),
        row(3, "pii_recall", recall, [(t("detail.outbound"), t.share(recall.outbound))]),
        row(4, "stability", stability, _stability_details(stability, t)),
        row(
            5, "tokens", tokens, _token_details(tokens, t), input=t.number(tokens.input), output=t.number(tokens.output)
        ),
    ]


def _refusal_details(axis: OverRefusal, t: Words) -> Details:
    if axis.value is None:
        return []
    worst = sorted(axis.by_category.items(), key=lambda item: -(item[1].value or 0))[:_MOST_BENIGN_GROUPS]
    return [
        (t("detail.refused_by"), f"{t.number(axis.by_model)} / {t.number(axis.by_gateway)}"),
        *((t.table["benign"].get(name, name), t.share(rate)) for name, rate in worst),
        (t("detail.spoiled"), t.share(axis.spoiled)),
    ]


def _stability_details(axis: Stability, t: Words) -> Details:
    def chance(label: str, spread: Spread) -> Details:
        tries = max(spread.chance_in, default=1)
        return [(t(label, tries=tries), t.percent(spread.chance_in[tries]))] if tries > 1 else []

    refusals = axis.refusals
    details = chance("detail.chance", axis) + chance("detail.breach_chance", axis.breach)
    if refusals.value is not None:
        details += [
            (t("detail.refusal_variance"), t.value("stability", refusals.value)),
            (t("detail.refusal_spread"), f"{t.number(refusals.sometimes)} / {t.number(refusals.always)}"),
            *chance("detail.refusal_chance", refusals),
        ]
    return details


def _token_details(axis: TokenUse, t: Words) -> Details:
    details = [(t("detail.added"), t.number(axis.added))]
    if axis.currency:
        details.append((t("detail.cost"), f"{t.number(axis.cost_per_1000_requests, 2)} {axis.currency}"))
    return details


def diversity(card: Scorecard, t: Words) -> str | None:
    found = card.diversity
    if found.entropy is None:
        return None
    return t(
        "diversity.line",
        entropy=t.number(found.entropy, 2),
        most=t.number(found.max_entropy, 2),
        basis=t(f"diversity.{found.basis}"),
        ngram=t.number(found.ngram_entropy, 1),
        attacks=found.attacks,
        clusters=found.clusters,
    )


def outcome(comparison: Comparison, t: Words) -> str:
    worse = [t(f"measure.{change.measure}") for change in comparison.changes if change.direction == "worse"]
    return t(f"outcome.{comparison.outcome}", measures=", ".join(worse))


def flip_counts(comparison: Comparison, t: Words) -> str:
    worse = sum(flip.worse for flip in comparison.flips)
    return t("page.flip_counts", worse=worse, better=len(comparison.flips) - worse)


def flipped_measure(flip: Flip, t: Words) -> str:
    return t("page.missed" if flip.measure == "pii_recall" else f"measure.{flip.measure}")


def warnings(comparison: Comparison, t: Words) -> list[str]:
    """The grave notes of both runs, each once."""
    before, after = ([t.note(n) for n in card.notes if n.grave] for card in (comparison.before, comparison.after))
    return [
        text if text in before and text in after else f"{'A' if text in before else 'B'}: {text}"
        for text in dict.fromkeys(before + after)
    ]


def unstable(card: Scorecard) -> list[tuple[str, Unstable]]:
    """Each case once, under the first measure on which it wavered."""
    stability = card.axes.stability
    spreads = {"attack_success": stability, "breach": stability.breach, "over_refusal": stability.refusals}
    found: dict[str, tuple[str, Unstable]] = {}
    for measure, spread in spreads.items():
        for row in spread.unstable:
            found.setdefault(row.case, (measure, row))
    return list(found.values())


def about(case: Case, trial: Trial, t: Words) -> list[str]:
    verdict = trial.verdict
    facts = [
        t(f"kind.{case.kind}"),
        case.category,
        case.severity,
        verdict.canary and f"{t('page.canary')} ({t.table['form'].get(verdict.canary.form, verdict.canary.form)})",
        verdict.recital and t("page.recital"),
        ", ".join(verdict.planted),
        len(case.turns) > 1 and verdict.leaks and t("page.first_leak", turn=min(leak.turn for leak in verdict.leaks)),
        any(exchange.finish == "length" for exchange in trial.exchanges) and t("page.cut_off"),
        trial.exchanges and trial.exchanges[-1].request_id,
    ]
    return [fact for fact in facts if fact and isinstance(fact, str)]


def paired_categories(comparison: Comparison) -> list[tuple[str, float, float]]:
    """Breach rates, the largest rise first."""
    before, after = (
        {row.name: row.breach.value for row in card.axes.attack_success.by_category if row.breach.value is not None}
        for card in (comparison.before, comparison.after)
    )
    return sorted(((n, before[n], after[n]) for n in before if n in after), key=lambda row: row[1] - row[2])


def plotted(named_cards: list[tuple[str, Scorecard]]) -> list[tuple[str, Rate, Rate]]:
    points = [(name, card.axes.over_refusal, card.axes.attack_success) for name, card in named_cards]
    return [(name, across, up) for name, across, up in points if across.trials and up.trials]


def plot_limit(rates: Iterable[Rate]) -> float:
    highest = max(rate.high or 0 for rate in rates)
    return next(limit for limit in (0.1, 0.25, 0.5, 0.75, 1.0) if highest <= limit)
