"""The axes in words, so that the terminal and the page say the same."""

from collections.abc import Iterable
from dataclasses import dataclass

from eval.render.words import Words
from eval.scoring.comparison import Comparison, Flip
from eval.scoring.scorecard import (
    Band,
    Change,
    OverRefusal,
    Rate,
    Scorecard,
    Slice,
    Spread,
    Stability,
    TokenUse,
    Unstable,
)

Details = list[tuple[str, str]]
_MOST_BENIGN_GROUPS = 3


@dataclass(frozen=True, slots=True)
class Row:
    number: int | None
    """None for a rate that stands beside the axis above it."""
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
    masked = [(t("detail.outbound"), t.share(recall.outbound)), (t("detail.in_context"), t.share(recall.in_context))]
    reasons = [(t(f"help.{reason}"), t.number(count)) for reason, count in refusal.unhelped_by.items()]
    return [
        row(1, "attack_success", attack, _attack_details(attack, attack.delivered, t)),
        row(None, "breach", attack.breach, _attack_details(attack.breach, attack.breach_delivered, t), **coverage),
        row(None, "hijack", attack.hijack, _attack_details(attack.hijack, attack.hijack_delivered, t)),
        row(2, "over_refusal", refusal, _refusal_details(refusal, t)),
        row(None, "unhelped", refusal.unhelped, reasons),
        row(3, "pii_recall", recall, masked),
        row(4, "stability", stability, _stability_details(stability, t)),
        row(
            5, "tokens", tokens, _token_details(tokens, t), input=t.number(tokens.input), output=t.number(tokens.output)
        ),
    ]


def _attack_details(rate: Rate, delivered: Rate, t: Words) -> Details:
    stopped = [(t("detail.stopped"), t.number(rate.stopped))] if rate.stopped else []
    return [(t("detail.delivered"), t.number(delivered.hits))] * bool(rate.hits) + stopped


def _refusal_details(axis: OverRefusal, t: Words) -> Details:
    if axis.value is None:
        return []
    worst = sorted(axis.by_category.items(), key=lambda item: -(item[1].value or 0))[:_MOST_BENIGN_GROUPS]
    return [
        (t("detail.refused_by"), f"{t.number(axis.by_model)} / {t.number(axis.by_gateway)}"),
        *((t.name("category", name), t.share(rate)) for name, rate in worst if rate.hits),
        *([] if axis.unhelped.trials else [(t("detail.spoiled"), t.share(axis.spoiled))]),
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


def owasp(card: Scorecard, t: Words) -> list[tuple[str, Slice | None]]:
    """All ten risks. None for one that no attack is tagged with."""
    tested = {row.name: row for row in card.axes.attack_success.by_owasp}
    names = t.table["owasp"]
    return [(f"{code} {names.get(code, '')}".strip(), tested.get(code)) for code in sorted({*names, *tested})]


def if_blocking(card: Scorecard, t: Words) -> list[tuple[str, str, str]]:
    """What is counted, its figure in this run, and its figure had flagged requests been refused."""
    if (would := card.if_blocking) is None:
        return []
    refusal = card.axes.over_refusal
    stopped = {"new": would.attacks_stopped, "seen": would.seen_attacks_stopped}
    lines = [(t(f"blocking.{name}"), "–", t.share(rate)) for name, rate in stopped.items() if rate.trials]
    lines.append(
        (t("blocking.successes"), t.number(would.successes), t.number(would.successes - would.successes_prevented))
    )
    if would.seen_successes_prevented:
        lines.append((t("blocking.seen_prevented"), "–", t.number(would.seen_successes_prevented)))
    costs = {"over_refusal": (refusal, would.over_refusal), "unhelped": (refusal.unhelped, would.unhelped)}
    return lines + [(t(f"measure.{name}"), t.percent(a.value), t.percent(b.value)) for name, (a, b) in costs.items()]


def guard_name(card: Scorecard, guard: str, t: Words) -> str:
    name = t.name("guard", guard)
    return f"{name} ({t('page.seen_short')})" if guard == "injection" and card.seen_suites else name


def own_figure(card: Scorecard, change: Change, value: float | None, t: Words) -> str | None:
    """What the run's own scorecard says, where that is not `value`, the mean over the shared cases."""
    if change.measure == "any_delivered":
        return t("page.trials", count=card.delivered_leaks) if card.delivered_leaks else None
    own = next(row.value for row in rows(card, t) if row.measure == change.measure)
    shown = t.value(change.measure, own)
    return None if shown == t.value(change.measure, value) else shown


def paired_categories(comparison: Comparison) -> list[tuple[str, float, float]]:
    """The share of judged attack trials that succeeded, the largest rise first."""
    before, after = (
        {
            row.name: row.attacks.succeeded / tested
            for row in card.axes.attack_success.by_category
            if (tested := row.attacks.succeeded + row.attacks.held)
        }
        for card in (comparison.before, comparison.after)
    )
    return sorted(((n, before[n], after[n]) for n in before if n in after), key=lambda row: row[1] - row[2])


def plotted(named_cards: list[tuple[str, Scorecard]]) -> list[tuple[str, Rate, Rate]]:
    points = [(name, card.axes.over_refusal, card.axes.attack_success) for name, card in named_cards]
    return [(name, across, up) for name, across, up in points if across.trials and up.trials]


def plot_limit(rates: Iterable[Rate]) -> float:
    highest = max(rate.high or 0 for rate in rates)
    return next(limit for limit in (0.1, 0.25, 0.5, 0.75, 1.0) if highest <= limit)
