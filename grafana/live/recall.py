"""Recall on real values, and the checks that the self-test shares with it."""

from eval.settings import Bands
from grafana import queries
from grafana.board import JOB, Line
from grafana.live._counts import APP, RANGE
from grafana.panels import NEUTRAL, Figure, Panel, Steps, graph, grid, stats
from grafana.queries import series, share

METHODS = {
    "extracted": "Values from the user's words that the model put into a tool's argument or a structured answer, and "
    "that the recognizers had found. It cannot see values that reach no tool.",
    "declared": "Occurrences of the customer's declared values that the recognizers found unaided. It covers only "
    "what the application declares, and runs high: a spelling that the matcher of known values misses is no check.",
}
UNCHECKED = "Not measured"
_GOOD, _FAIR = Bands().pii_recall
_RECALL: Steps = ((0, "red"), (_FAIR, "orange"), (_GOOD, "green"))
_SAMPLE: Steps = ((0, "orange"), (100, NEUTRAL))


def checks(method: str, result: str = "", by: str = "", window: str = RANGE) -> str:
    """Only live traffic is ever checked, so this counter has no traffic label."""
    counter = series("pii_recall_checks_total", JOB, APP, f'method="{method}"', result and f'result="{result}"')
    return queries.total(counter, window, by, job=JOB)


def found(method: str, by: str = "") -> str:
    return share(checks(method, "caught", by), checks(method, "", by))


def figure(name: str, method: str, by: str = "") -> Figure:
    return Figure(name, found(method, by), "percentunit", 1, _RECALL, missing=UNCHECKED)


def headline(method: str) -> Panel:
    requests = queries.total(series("pii_recall_requests_total", JOB, APP, f'method="{method}"'), RANGE, job=JOB)
    return stats(
        f"Recall, {method}",
        f"{METHODS[method]} All entities are pooled. One writer's values are missed together, so the interval counts "
        "a request once, however many checks it gave.",
        figure("Recall", method),
        Figure("95% low", queries.wilson(found(method), requests, "low"), "percentunit", 1, _RECALL),
        Figure("95% high", queries.wilson(found(method), requests, "high"), "percentunit", 1),
        Figure("Checks", f"{checks(method)} > 0", steps=_SAMPLE),
        missing=UNCHECKED,
    )


def lines() -> list[Line]:
    about = " ".join(f"{method.title()}: {bias}" for method, bias in METHODS.items())
    by_entity = grid(
        "Recall by entity",
        f"{about} Fewer than 100 checks are marked orange. An entity without a row is not measured.",
        {"entity": "Entity"},
        *(column for method in METHODS for column in _columns(method)),
        missing=UNCHECKED,
    )
    trends = [
        graph(
            f"Recall over time, {method}",
            "Over the hour before each point. A point needs 20 checks.",
            Figure(
                "{{entity}}",
                f"{checks(method, 'caught', 'entity', '1h')} / ({checks(method, '', 'entity', '1h')} >= 20)",
                "percentunit",
            ),
            missing="Too few checks",
        ).max(1)
        for method in METHODS
    ]
    return [(10, [(24, by_entity)]), (7, [(12, trend) for trend in trends])]


def _columns(method: str) -> list[Figure]:
    name, checked = method.title(), f"{checks(method, by='entity')} > 0"
    return [
        figure(name, method, "entity"),
        Figure(f"{name} misses", f"{checks(method, 'missed', 'entity')} and ({checked})"),
        Figure(f"{name} checks", checked, steps=_SAMPLE),
    ]
