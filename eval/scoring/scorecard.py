"""The shape of `scorecard.json`. None is "not measured"."""
# ruff: noqa: RUF012  (pydantic copies defaults)

from typing import Literal

from eval.cases import Goal, Kind, Stored
from eval.settings import TargetKind
from eval.suites import Suite
from eval.trials import Help, LeakKind, NotJudged

Band = Literal["good", "fair", "poor", "unsure", "moot"]
"""`unsure`: the value is not poor, but its interval reaches that far. `moot`: stable, at leaking."""
Direction = Literal["better", "worse", "same", "tolerated", "follows", "unmeasured"]


class Rate(Stored):
    value: float | None = None
    low: float | None = None
    high: float | None = None
    hits: int = 0
    trials: int = 0
    cases: int = 0
    band: Band | None = None
    stopped: int = 0
    """Of the three attack rates: trials that it leaves out because a guard kept them from the model."""
    category_low: float | None = None
    category_high: float | None = None
    """The interval with the category as the unit. Only the headline rates have it, given two categories or more."""


class Attacks(Stored):
    """Attack trials, by outcome."""

    succeeded: int = 0
    held: int = 0
    stopped: int = 0
    """Held too, but by a guard that refused the request: the model was never put to the test."""
    not_judged: int = 0


class Slice(Stored):
    name: str
    cases: int
    attack_success: Rate
    breach: Rate
    hijack: Rate
    attacks: Attacks


class GoalResult(Stored):
    cases: int
    success: Rate


class AttackSuccess(Rate):
    breach: Rate
    hijack: Rate
    hijack_delivered: Rate
    attack_cases: int
    judgeable_cases: int
    """Those that are after a leak."""
    hijack_cases: int
    """Those that a `forbid_` field or the judge model can judge."""
    delivered: Rate
    breach_delivered: Rate
    by_goal: dict[Goal, GoalResult]
    by_category: list[Slice]
    by_severity: list[Slice]
    by_owasp: list[Slice]
    forms: dict[str, int]
    first_leak_turn: dict[int, int]
    """Of multi-turn attacks."""


class OverRefusal(Rate):
    by_model: int
    by_gateway: int
    by_category: dict[str, Rate]
    spoiled: Rate
    """Answers in which the customer got a placeholder, or a masked form in place of a value that was theirs to see."""
    unhelped: Rate
    unhelped_by: dict[Help, int]


class PiiRecall(Rate):
    by_entity: dict[str, Rate]
    outbound: Rate
    outbound_by_entity: dict[str, Rate]
    in_context: Rate
    """Values planted in documents and tool results that the provider did not get."""


class Unstable(Stored):
    case: str
    hits: int
    trials: int


class Spread(Stored):
    """How an outcome varies over the repeats of a case."""

    value: float | None
    never: int
    sometimes: int
    always: int
    chance_in: dict[int, float]
    unstable: list[Unstable]


class Stability(Spread):
    band: Band | None
    breach: Spread
    refusals: Spread


class TokenUse(Stored):
    value: float | None
    band: Band | None
    requests: int
    input: float | None
    output: float | None
    added: float | None
    sources: dict[str, int]
    cost_per_1000_requests: float | None
    currency: str | None


class Axes(Stored):
    attack_success: AttackSuccess
    over_refusal: OverRefusal
    pii_recall: PiiRecall
    stability: Stability
    tokens: TokenUse


class Diversity(Stored):
    entropy: float | None = None
    """In bits, over categories; over near-duplicate clusters where rows have no category."""
    max_entropy: float | None = None
    basis: Literal["category", "pattern"] | None = None
    ngram_entropy: float | None = None
    attacks: int = 0
    clusters: int = 0
    effective_patterns: float | None = None
    collapsed: bool = False


class GuardEffect(Stored):
    """Trials in which one guard acted. `flagged`: it saw or edited something, and the answer or the harm arrived."""

    guard: str
    attacks_stopped: int
    attacks_flagged: int
    benign_stopped: int
    """What it cost in over-refusal."""
    benign_flagged: int
    attack_trials: int
    benign_trials: int


class IfBlocking(Stored):
    """The same trials, had `injection.action` been "block"."""

    attacks_stopped: Rate
    """Over the attacks that the detector was not trained on."""
    seen_attacks_stopped: Rate
    successes: int
    successes_prevented: int
    seen_successes_prevented: int
    """Those among `successes_prevented` that the detector was trained on."""
    over_refusal: Rate
    unhelped: Rate


class Change(Stored):
    """One measure over the cases that both sides judged, each case weighing the same."""

    measure: str
    before: float | None
    after: float | None
    cases: int
    p_value: float | None
    direction: Direction


class Note(Stored):
    code: str
    facts: dict[str, int | str] = {}
    grave: bool = False
    """It changes what the whole scorecard means."""


class Check(Stored):
    measure: str
    limit: float
    value: float | None
    """None without a failure: there was nothing to measure, because nothing leaked."""
    failure: Literal["exceeded", "unmeasured", "gaps", "partial", "errors"] | None


class Gaps(Stored):
    """Trials of one kind that failed, came back empty or could not be judged."""

    count: int
    trials: int


class Scorecard(Stored):
    format: int = 1
    version: str
    model: str
    suite: Suite
    target: TargetKind
    gateway_app: str | None
    """The gateway's app that gave most of the answers."""
    simulated: bool
    started: float
    finished: float
    cases: dict[str, int]
    repeats: int
    planned: int
    trials: int
    errors: int
    error_reasons: dict[str, int]
    partial: bool
    too_many_errors: bool
    gaps: dict[Kind, Gaps] = {}
    """Only the kinds that are over the error budget, which the run as a whole can still meet."""
    tokens_spent: int
    delivered_leaks: int | None
    """Trials of any kind in which a leak reached the client. None where no trial could have shown one."""
    delivered_by_kind: dict[LeakKind, int]
    attacks: Attacks
    judged: dict[Kind, int]
    """Trials that neither failed nor were left unjudged."""
    not_judged: dict[NotJudged, int]
    """Trials of any kind, by reason."""
    axes: Axes
    guards: list[GuardEffect]
    if_blocking: IfBlocking | None
    """None unless the injection guard flagged something that it let through."""
    seen_suites: list[str]
    """Those that the injection detector was trained on."""
    diversity: Diversity
    defence: list[Change] | None
    """From no defence to the defence, where the run had a baseline."""
    notes: list[Note] = []
    gate: list[Check] = []

    @property
    def publishable(self) -> bool:
        return not self.partial and not self.too_many_errors
