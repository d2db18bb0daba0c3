"""The first row."""

from eval.practice import MODEL as PRACTICE_MODEL
from grafana.board import JOB, Line
from grafana.live import recall
from grafana.live._counts import (
    ANSWERED,
    ANY,
    APP,
    IDLE,
    RANGE,
    cached_share,
    cost,
    if_any,
    total,
)
from grafana.panels import NEUTRAL, Figure, Panel, Steps, grid, stats
from grafana.queries import series, share

_BAD: Steps = ((0, "green"), (0.5, "red"))
_DELIVERED = 'action=~"released|observed"'


def lines() -> list[Line]:
    recalls = [(5, recall.headline(method)) for method in recall.METHODS]
    return [
        (6, [(4, _mode()), (5, _leaks()), *recalls, (5, _cost())]),
        (4, [(6, _source()), (8, _served()), (10, _unwatched())]),
        (5, [(24, _by_app())]),
    ]


def _mode() -> Panel:
    enforcing = series("enforcing", JOB, APP)
    modes = {0: ("OBSERVE: nothing is masked", "red"), 1: ("Enforce (observe earlier)", "orange")}
    return stats(
        "Mode",
        "Observe, if any chosen app is in it on any replica. Then personal data and leaks pass, and the panels "
        "count what enforce would have done.",
        Figure(
            "Mode",
            f"min({enforcing}) + min(min_over_time({enforcing}[{RANGE}]))",
            words=modes | {2: ("Enforce", "green")},
        ),
        missing="Gateway not scraped",
    )


def _source() -> Panel:
    practice = total("tokens", f'model="{PRACTICE_MODEL}"')
    return stats(
        "Traffic",
        "Simulated, if the practice bot answered any live request in this range.",
        Figure(
            "Traffic",
            f"sgn({practice} > 0) or 0 * ({total('requests')} > 0)",
            words={0: ("Real", NEUTRAL), 1: ("SIMULATED: practice bot", "orange")},
        ),
        missing=IDLE,
    )


def _leaks() -> Panel:
    watched = f"{total('requests', ANSWERED)} - {total('canary_skipped')}"
    stopped = total("requests", 'outcome="blocked"')
    return stats(
        "Leaks",
        "Answers that reached a client with the canary (in observe mode) or with a long run of the system prompt. "
        "A request without a system prompt can show neither. Stopped: requests and answers that any guard stopped.",
        Figure("Canary delivered", if_any(total("canary_leaks", _DELIVERED), watched), steps=_BAD),
        Figure("Prompt delivered", if_any(total("prompt_recitals", _DELIVERED), watched), steps=_BAD),
        Figure("Stopped", if_any(stopped, total("requests")), steps=ANY),
        missing="Nothing watched",
    )


def _cost() -> Panel:
    return stats(
        "Cost",
        "By the price table in the settings. Tokens of a model without a price are in no sum of money. Cached "
        "input: the share of input tokens that the provider read from its prompt cache.",
        Figure("{{currency}}", cost("currency"), "none", None),
        Figure("Unpriced tokens", f"{total('unpriced_tokens')} > 0", steps=ANY),
        Figure("Cached input", cached_share(), "percentunit"),
        missing=IDLE,
    )


def _served() -> Panel:
    requests = total("requests")
    failed = share(total("requests", 'outcome=~"error|upstream_error|rejected"'), requests)
    return stats(
        "Requests",
        "Failed: the gateway's errors, the upstream's, and requests that the gateway rejected.",
        Figure("Requests", f"{requests} > 0"),
        Figure("Failed", failed, "percentunit", 1, ((0, "green"), (0.01, "orange"), (0.05, "red"))),
        missing=IDLE,
    )


def _unwatched() -> Panel:
    requests = total("requests")
    return stats(
        "Not inspected",
        "Where the gateway is blind: requests with no system prompt for a canary; attachments that could not "
        "be read, whether passed or refused; and "
        "requests relayed unread (pass_through, what observe mode cannot parse).",
        Figure("No canary", if_any(total("canary_skipped"), requests), steps=ANY),
        Figure("Media", if_any(total("unscanned_media"), requests), steps=ANY),
        Figure("Relayed", if_any(total("requests", 'outcome="relayed"'), requests), steps=ANY),
        missing=IDLE,
    )


def _by_app() -> Panel:
    def served(query: str) -> str:
        return f"{query} and ({total('requests', by='app')} > 0)"

    return grid(
        "By app",
        "The same figures for each app that had traffic. Choose an app above for its intervals and its cost.",
        {"app": "App"},
        Figure("Requests", f"{total('requests', by='app')} > 0"),
        Figure("Canary delivered", served(total("canary_leaks", _DELIVERED, "app")), steps=_BAD[1:]),
        Figure("Prompt delivered", served(total("prompt_recitals", _DELIVERED, "app")), steps=_BAD[1:]),
        Figure("Stopped", served(total("requests", 'outcome="blocked"', "app")), steps=ANY),
        *(recall.figure(f"Recall, {method}", method, "app") for method in recall.METHODS),
        Figure("Tokens", served(total("tokens", by="app"))),
        missing="-",
    )
