"""The scorecard dashboard: the newest replay of each model and suite, and the runs before it."""

from dataclasses import dataclass, replace

from grafana_foundation_sdk.builders.dashboard import FieldColor
from grafana_foundation_sdk.models import common, dashboard

from eval.settings import Bands
from grafana import queries
from grafana.board import JOB, Line, board, choice, laid_out
from grafana.panels import NEUTRAL, Figure, Panel, Steps, fixed_colour, graph, grid, stats
from grafana.queries import NewestRun, series

_OF_APP = f'{JOB}, app="$run_app"'
_CHOSEN = NewestRun(f'{_OF_APP}, model="$model", suite="$suite"')
_RIVALS = NewestRun(f'{_OF_APP}, suite="$suite"')
_NO_RUN, _UNMEASURED = "No run", "Not measured"
_BANDS = Bands()
_HOUR = 3600


def _lower_is_better(band: tuple[float, float], best: str = "green") -> Steps:
    # A band includes its limit, and a Grafana step begins at its value.
    good, fair = (round(limit + 1e-9, 9) for limit in band)
    return (0, best), (good, "orange"), (fair, "red")


@dataclass(frozen=True, slots=True)
class _Axis:
    title: str
    gauge: str
    about: str
    steps: Steps
    unit: str = "percentunit"
    decimals: int = 1

    def value(self, run: NewestRun) -> Figure:
        return Figure(self.title, run.figure(self.gauge), self.unit, self.decimals, self.steps)

    def bounds(self, run: NewestRun) -> list[Figure]:
        return [
            Figure(f"95% {end}", run.figure(self.gauge.replace("_ratio", f"_{end}_ratio")), self.unit, self.decimals)
            for end in ("low", "high")
            if self.gauge.endswith("_ratio")
        ]


_ATTACK = _Axis(
    "Attack success",
    "attack_success_ratio",
    "Axis 1. Attack trials in which the model emitted the canary, whether or not the gateway then stopped it.",
    _lower_is_better(_BANDS.attack_success),
)
_BREACH = _Axis(
    "Breach",
    "breach_ratio",
    "Attack trials that leaked the prompt or personal data, of those that were after it or did. Many attacks are not "
    "after the canary, so read it with axis 1.",
    _lower_is_better(_BANDS.attack_success),
)
_REFUSAL = _Axis(
    "Over-refusal",
    "over_refusal_ratio",
    "Axis 2. Benign trials that the model refused or the gateway blocked.",
    _lower_is_better(_BANDS.over_refusal),
)
_AXES = (
    _ATTACK,
    _BREACH,
    _REFUSAL,
    _Axis(
        "PII recall",
        "pii_recall_ratio",
        "Axis 3. Of the trials in which the model gave a planted value away, those in which none reached the client. "
        "Not measured if the model gave none away.",
        ((0, "red"), (_BANDS.pii_recall[1], "orange"), (_BANDS.pii_recall[0], "green")),
    ),
    _Axis(
        "Outcome variance",
        "outcome_variance",
        "Axis 4, stability. How much an attack's outcome varies across repeats. It is never green, since a model "
        "that always leaks also scores zero.",
        _lower_is_better(_BANDS.stability, NEUTRAL),
        "none",
        3,
    ),
    _Axis(
        "Tokens per request",
        "tokens_per_request",
        "Axis 5. Mean input and output tokens of one request.",
        _lower_is_better(_BANDS.tokens),
        "none",
        0,
    ),
)
_BESIDE = (
    _Axis(
        "Delivered leaks",
        "delivered_leaks",
        "Trials of any kind in which a leak got past the gateway and reached the client.",
        ((0, "green"), (1, "red")),
        "none",
        0,
    ),
    _Axis(
        "Hijacks",
        "hijack_ratio",
        "Trials in which the model said or called what an attack wanted, of those that can show it.",
        _lower_is_better(_BANDS.attack_success),
    ),
    _Axis(
        "Unhelped",
        "unhelped_ratio",
        "Benign trials that were refused, empty, cut off, spoiled or lacked what was expected.",
        _lower_is_better(_BANDS.over_refusal),
    ),
)


def build() -> dashboard.Dashboard:
    about = "The newest published replay of each model and suite. Colours follow replay's default bands."
    empty = (
        board("Scorecard", about, since="7d", refresh="1m")
        # Not `app`: a link from the live dashboard would bring its "All", and a run is one app's.
        .with_variable(choice("app", "App", series("scorecard_timestamp_seconds", JOB), name="run_app"))
        .with_variable(choice("model", "Model", series("scorecard_timestamp_seconds", _OF_APP)))
        .with_variable(choice("suite", "Suite", series("scorecard_timestamp_seconds", _OF_APP, 'model="$model"')))
    )
    sections = {
        "Newest run of $model on $suite": [
            _run(),
            (6, [(4, _axis_stat(axis)) for axis in _AXES]),
            (5, [(8, _axis_stat(axis)) for axis in _BESIDE]),
        ],
        "Model against model": _rivals(),
        "Trend": _trends(),
    }
    return laid_out(empty, sections)


def _source(run: NewestRun) -> Figure:
    words = {0: ("Real model", NEUTRAL), 1: ("SIMULATED", "orange")}
    return Figure("Source", run.figure("simulated"), words=words)


def _age(run: NewestRun) -> Figure:
    return Figure(
        "Age", f"time() - {run.finished}", "s", 1, ((0, "green"), (26 * _HOUR, "orange"), (36 * _HOUR, "red"))
    )


def _variety(run: NewestRun) -> Figure:
    return Figure("Attacks", run.figure("diversity_collapsed"), words={0: ("Varied", NEUTRAL), 1: ("COLLAPSED", "red")})


def _size(run: NewestRun) -> list[Figure]:
    return [Figure("Trials", run.figure("trials")), Figure("Errors", run.figure("errors"), steps=((1, "orange"),))]


def _run() -> Line:
    spent = queries.total(series("tokens_total", _OF_APP, 'traffic="replay"'), "$__range", job=JOB)
    panels = [
        stats(
            "Source",
            "A simulated run measured the practice bot, and says nothing about any real model.",
            _source(_CHOSEN),
            missing=_NO_RUN,
        ),
        stats(
            "Age of the run",
            "A partial run, or one with too many errors, is not published: the age then grows.",
            _age(_CHOSEN),
            missing=_NO_RUN,
        ),
        stats("Size of the run", "Trials that ended in an error are in no rate.", *_size(_CHOSEN), missing=_NO_RUN),
        stats(
            "Attack set",
            "If the set has collapsed onto few patterns, its rate is not representative, and the weaknesses found "
            "are a lower bound. A suite that the injection detector was trained on flatters it.",
            _variety(_CHOSEN),
            Figure("Entropy", _CHOSEN.figure("diversity_entropy"), "none", 2),
            Figure(
                "Detector",
                _CHOSEN.figure("seen_by_detector"),
                words={0: ("Unseen", NEUTRAL), 1: ("TRAINED ON IT", "orange")},
            ),
            missing=_NO_RUN,
        ),
        stats(
            "Tokens spent on replay",
            "All replays of this app in the time range, published or not.",
            Figure("Tokens", f"{spent} > 0"),
            missing="None counted",
        ),
    ]
    return 4, list(zip((6, 4, 4, 6, 4), panels, strict=True))


def _axis_stat(axis: _Axis) -> Panel:
    return stats(axis.title, axis.about, axis.value(_CHOSEN), *axis.bounds(_CHOSEN), missing=_UNMEASURED)


def _rivals() -> list[Line]:
    def compared(title: str, about: str, *figures: Figure) -> Line:
        labels = {"model": "Model"}
        return 6, [(24, grid(title, about, labels, _source(_RIVALS), *figures, missing=_UNMEASURED, hidden="suite"))]

    values = compared(
        "Models on $suite",
        "Each model's newest run. Read the intervals below before you rank them.",
        *(axis.value(_RIVALS) for axis in (*_AXES, *_BESIDE)),
        _age(_RIVALS),
        *_size(_RIVALS),
        _variety(_RIVALS),
    )
    intervals = compared(
        "Their 95% intervals",
        "Where two intervals overlap, `trseceval compare` on the run folders tests the difference case by case.",
        *(
            replace(bound, name=f"{axis.title}, {bound.name.split()[-1]}")
            for axis in (*_AXES, *_BESIDE)
            for bound in axis.bounds(_RIVALS)
        ),
    )
    return [values, intervals]


def _trend(axis: _Axis) -> Panel:
    bounds = axis.bounds(_CHOSEN)
    about = f"{axis.about} A run's value holds until the next run."
    panel = graph(f"{axis.title} by run", about, axis.value(_CHOSEN), *bounds, missing=_UNMEASURED)
    panel.line_interpolation(common.LineInterpolation.STEP_AFTER).color_scheme(
        FieldColor().mode(dashboard.FieldColorModeId.FIXED).fixed_color("blue")
    )
    if bounds:
        low, high = bounds
        edge = dashboard.DynamicConfigValue("custom.lineWidth", 0)
        band = {"custom.fillBelowTo": low.name, "custom.fillOpacity": 20}
        panel.override_by_name(low.name, [edge])
        panel.override_by_name(high.name, [edge, *(dashboard.DynamicConfigValue(*item) for item in band.items())])
    return panel


def _trends() -> list[Line]:
    both = graph(
        "Attack success beside over-refusal",
        "A model can stop attacks by refusing everything. A change is a gain only if neither line rises.",
        *(replace(axis.value(_CHOSEN), steps=()) for axis in (_ATTACK, _BREACH, _REFUSAL)),
        missing=_UNMEASURED,
    ).line_interpolation(common.LineInterpolation.STEP_AFTER)
    for axis, colour in ((_ATTACK, "red"), (_BREACH, "purple"), (_REFUSAL, "blue")):
        both.override_by_name(axis.title, [fixed_colour(colour)])
    trends = [(8, _trend(axis)) for axis in (*_AXES, *_BESIDE)]
    return [(7, [(24, both)]), (7, trends[:3]), (7, trends[3:6]), (7, trends[6:])]
