"""Latency, errors and the self-test."""

from grafana import queries
from grafana.board import JOB, Line
from grafana.live import recall
from grafana.live._counts import ANY, BAR, IDLE, RANGE, RATE, if_any, live, total
from grafana.panels import Figure, Panel, columns, fixed_colour, graph, grid, stats
from grafana.queries import series


def lines() -> list[Line]:
    def latency(name: str, histogram: str, level: float) -> Figure:
        query = queries.quantile(level, live(f"{histogram}_seconds_bucket"), RATE)
        return Figure(f"{name}, p{level * 100:.0f}", query, "s")

    overhead = graph(
        "Gateway overhead",
        "Time that the filters took for one request, read from histogram buckets.",
        latency("Overhead", "overhead", 0.5),
        latency("Overhead", "overhead", 0.99),
        missing=IDLE,
    )
    upstream = graph(
        "Latency",
        "Until the upstream's answer ended, and until a stream's first text went out to the client.",
        *(latency("Whole answer", "upstream", level) for level in (0.5, 0.95)),
        *(latency("First token", "first_token", level) for level in (0.5, 0.95)),
        missing=IDLE,
    )
    outcomes = columns(
        "Requests and errors",
        "Requests in each bar's interval, by how they ended. The log line of a failed one names the error.",
        Figure("{{outcome}}", total("requests", by="outcome", window=BAR) + " > 0"),
        missing=IDLE,
    ).decimals(0)
    for outcome, colour in {"ok": "green", "error": "dark-red", "upstream_error": "red", "rejected": "orange"}.items():
        outcomes.override_by_name(outcome, [fixed_colour(colour)])
    return [(8, [(8, overhead), (8, upstream), (8, outcomes)]), (7, [*_self_test(), (8, _losses())])]


def _self_test() -> list[tuple[int, Panel]]:
    about = (
        "Synthetic values, planted in a local copy of live text. It shows that the recognizers run. It is not recall: "
        "it reads about 99% on any traffic."
    )
    words = {0: ("FAILING", "red"), 1: ("Passing", "green")}
    passed, planted = recall.found("seeded", "entity"), recall.checks("seeded", by="entity")
    verdict = stats(
        "Self-test",
        f"{about} It fails if an entity has under 70% of at least 20 values found.",
        Figure("Self-test", f"min({passed} and ({planted} >= 20)) >= bool 0.7", words=words),
        missing="Too few checks",
    )
    by_entity = grid(
        "Self-test by entity",
        about,
        {"entity": "Entity"},
        Figure("Planted", f"{planted} > 0"),
        Figure("Not found", f"{recall.checks('seeded', 'missed', 'entity')} and ({passed})"),
        missing="Not run",
    )
    return [(6, verdict), (10, by_entity)]


def _losses() -> Panel:
    dropped = queries.total(series("log_lines_dropped_total", JOB), RANGE, job=JOB)
    return stats(
        "Log and store",
        "Log lines that nobody read in time are missing from an audit. They are those of all apps. Store errors: "
        "requests for which the conversation store failed.",
        Figure("Log lines dropped", if_any(dropped, total("requests")), steps=ANY),
        Figure("Store errors", if_any(total("store_errors"), total("requests")), steps=ANY),
        missing=IDLE,
    )
