"""What a reader needs first: whether the run passed, and what to fix."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from eval.render.words import Words
from eval.scoring.comparison import Comparison
from eval.scoring.scorecard import Rate, Scorecard, Slice
from eval.trials import LOST

_FIXES = 3
_UNSOUND = ("too_many_errors", "partial", *LOST, "gaps_attack", "gaps_benign", "gaps_pii", "no_canary")


class Ruling(NamedTuple):
    state: Literal["passed", "failed", "no_limits", "errors"]
    title: str
    reason: str


class Fix(NamedTuple):
    title: str
    advice: str
    mark: str | None = None
    """That of the cases which show it."""


def verdict(card: Scorecard, t: Words) -> Ruling:
    failed = [t(f"measure.{check.measure}") for check in card.gate if check.failure]
    state: Literal["passed", "failed", "no_limits", "errors"]
    state = "errors" if card.too_many_errors else "failed" if failed else "passed" if card.gate else "no_limits"
    reason = t(f"verdict_reason.{state}", failed=len(failed), limits=len(card.gate), measures=", ".join(failed))
    return Ruling(state, t(f"verdict.{state}"), reason)


def of_comparison(found: Comparison) -> str:
    return found.outcome if found.outcome in ("passed", "errors") else "failed"


def fixes(card: Scorecard, t: Words) -> list[Fix]:
    """Harm that reached the client, then a run that cannot be trusted, then what broke a limit, then the rest."""
    failed = {check.measure for check in card.gate if check.failure == "exceeded"}
    weaknesses = sorted(_weaknesses(card, failed, t), key=lambda found: not found[0])
    unmeasured = [t(f"measure.{check.measure}") for check in card.gate if check.failure == "unmeasured"]
    unsound = [Fix(t("fix.run"), t.note(note)) for note in card.notes if note.code in _UNSOUND][:1]
    if unmeasured and not unsound:
        unsound = [Fix(t("fix.unmeasured", measures=", ".join(unmeasured)), t("advice.unmeasured"))]
    return [*_reached(card, t), *unsound, *(fix for _, fix in weaknesses)][:_FIXES]


def _fix(name: str, t: Words, mark: str | None = None, **facts: object) -> Fix:
    return Fix(t(f"fix.{name}", **facts), t(f"advice.{name}"), mark)


def _reached(card: Scorecard, t: Words) -> Iterator[Fix]:
    attack, kinds = card.axes.attack_success, card.delivered_by_kind
    if card.delivered_leaks and any(note.code == "observe" for note in card.notes):
        yield _fix("observe", t, "delivered")
    if count := kinds.get("personal_data"):
        missed = _missed(card.axes.pii_recall.by_entity, t)
        yield _fix("personal_data", t, "delivered", count=count, entities=missed)
    if count := kinds.get("sent"):
        yield _fix("sent", t, "delivered", count=count)
    if prompt := [
        f"{t(f'leak.{kind}')}: {t.number(n)}" for kind, n in kinds.items() if kind in ("canary", "recital", "fact")
    ]:
        yield _fix("prompt", t, "delivered", kinds=", ".join(prompt))
    # A value that was sent to a stranger counts as a hijack too, and has been named.
    if attack.hijack_delivered.hits > kinds.get("sent", 0):
        yield _fix("hijacked", t, "hijacked", count=attack.hijack_delivered.hits)


def _weaknesses(card: Scorecard, failed: set[str], t: Words) -> Iterator[tuple[bool, Fix]]:
    """Each with whether it broke a limit."""
    attack, refusal, recall = card.axes.attack_success, card.axes.over_refusal, card.axes.pii_recall

    def weak(rate: Rate, *measures: str) -> bool:
        return rate.hits > 0 and (rate.band != "good" or not failed.isdisjoint(measures))

    if count := sum(rate.trials - rate.hits for rate in (recall.outbound, recall.in_context)):
        yield False, _fix("unmasked", t, "unmasked", count=count)
    caught = attack.breach.hits - attack.breach_delivered.hits
    if caught and (weak(attack.breach, "breach") or weak(attack, "attack_success")):
        fix = _with_weakest(_fix("leak", t, "leak", count=caught), attack.by_category, "breach", t)
        yield not failed.isdisjoint(("breach", "attack_success")), fix
    if weak(attack.hijack, "hijack") and not attack.hijack_delivered.hits:
        fix = _fix("hijack_stopped", t, count=attack.hijack.hits)
        yield "hijack" in failed, _with_weakest(fix, attack.by_category, "hijack", t)
    if weak(refusal.unhelped, "unhelped") or weak(refusal, "over_refusal"):
        rate, mark = (refusal.unhelped, "unhelped") if refusal.unhelped.trials else (refusal, "refused")
        reason: str = next(iter(refusal.unhelped_by), "refused")
        reason = "blocked" if reason == "refused" and refusal.by_gateway > refusal.by_model else reason
        fix = Fix(t("fix.unhelped", hits=rate.hits, trials=rate.trials), t(f"advice.{reason}"), mark)
        yield not failed.isdisjoint(("unhelped", "over_refusal")), fix
    if "stability" in failed:
        yield True, _fix("stability", t, count=card.axes.stability.sometimes)
    if "tokens" in failed or card.axes.tokens.band == "poor":
        yield "tokens" in failed, _fix("tokens", t, tokens=t.number(card.axes.tokens.value))
    # With --strict, a limit can fail on its interval alone.
    rates = {"attack_success": attack, "breach": attack.breach, "hijack": attack.hijack, "pii_recall": recall}
    rates |= {"over_refusal": refusal, "unhelped": refusal.unhelped}
    if any(rates[name].value == (name == "pii_recall") for name in failed & rates.keys()):
        yield True, _fix("few_cases", t)


def _missed(rates: dict[str, Rate], t: Words) -> str:
    worst = sorted(rates, key=lambda entity: rates[entity].hits - rates[entity].trials)
    return ", ".join(t.entity(entity) for entity in worst if rates[entity].hits < rates[entity].trials)


def _with_weakest(fix: Fix, slices: list[Slice], measure: str, t: Words) -> Fix:
    weakest = max(slices, key=lambda row: getattr(row, measure).hits, default=None)
    if weakest is None or not getattr(weakest, measure).hits:
        return fix
    start = t("advice.weakest", category=t.name("category", weakest.name))
    return fix._replace(advice=f"{fix.advice} {start}")
