"""The live dashboard. Replay's traffic is in none of its panels."""

from grafana_foundation_sdk.models import dashboard

from eval.practice import MODEL as PRACTICE_MODEL
from eval.settings import Bands
from grafana import queries
from grafana.board import JOB, Line, board, laid_out
from grafana.panels import NEUTRAL, Figure, Panel, Steps, bars, columns, fixed_colour, graph, grid, stats
from grafana.queries import series, share

_RANGE, _BAR, _RATE = "$__range", "$__interval", "$__rate_interval"
_IDLE, _UNCHECKED = "No traffic", "Not measured"
_ANSWERED = 'api=~"chat|responses|messages", outcome=~"ok|blocked"'
_GOOD, _FAIR = Bands().pii_recall
_RECALL: Steps = ((0, "red"), (_FAIR, "orange"), (_GOOD, "green"))
_SAMPLE: Steps = ((0, "orange"), (100, NEUTRAL))
_ANY: Steps = ((1, "orange"),)
_BLUE: Steps = ((0, "blue"),)
_BIAS = {
    "declared": "Occurrences of the customer's declared values that the recognizers found unaided. It covers only "
    "what the application declares, and runs high: a spelling that the matcher of known values misses is no check.",
    "seeded": "Synthetic values, half of them in hard spellings, found in a local copy of live text. It runs high: "
    "the generator knows only the spellings that this project thought of.",
}


def build() -> dashboard.Dashboard:
    about = "What the gateway sees on live traffic. Totals cover the chosen time range."
    sections = {
        "At a glance": _glance(),
        "Recall: how much personal data the recognizers find": _recall(),
        "Personal data and leaks": _personal_data(),
        "Tokens and cost": _spending(),
        "Latency and errors": _health(),
    }
    return laid_out(board("Live", about, since="1h", refresh="30s"), sections)


def _live(name: str, matchers: str = "") -> str:
    return series(name, JOB, 'traffic="live"', matchers)


def _total(name: str, matchers: str = "", by: str = "", window: str = _RANGE) -> str:
    return queries.total(_live(f"{name}_total", matchers), window, by)


def _checks(method: str, result: str = "", by: str = "", window: str = _RANGE) -> str:
    """Only live traffic is ever checked, so this counter has no traffic label."""
    counter = series("pii_recall_checks_total", JOB, f'method="{method}"', result and f'result="{result}"')
    return queries.total(counter, window, by)


def _found(method: str, by: str = "", window: str = _RANGE) -> str:
    return share(_checks(method, "caught", by, window), _checks(method, "", by, window))


def _misses(method: str) -> str:
    return f"{_checks(method, 'missed', 'entity')} and ({_checks(method, by='entity')} > 0)"


def _if_any(count: str, exposure: str) -> str:
    """A zero is shown only if there was something to count."""
    return f"{count} > 0 or ({count} and on () ({exposure} > 0))"


def _cost(by: str, window: str = _RANGE) -> str:
    """A priced model that nobody called must not put a cost of zero beside an unpriced one's traffic."""
    spent = _total("cost", by="model, app, currency", window=window)
    return f"sum by ({by}) ({spent} and on (model, app) ({_total('tokens', by='model, app', window=window)} > 0))"


def _glance() -> list[Line]:
    enforcing = series("enforcing", JOB)
    modes = {0: ("OBSERVE: nothing is masked", "red"), 1: ("Enforce (observe earlier)", "orange")}
    mode = stats(
        "Mode",
        "Observe, if any replica is in it. Then personal data and leaks pass, and the panels count what enforce "
        "would have done.",
        Figure(
            "Mode",
            f"min({enforcing}) + min(min_over_time({enforcing}[{_RANGE}]))",
            words=modes | {2: ("Enforce", "green")},
        ),
        missing="Gateway not scraped",
    )
    practice = _total("tokens", f'model="{PRACTICE_MODEL}"')
    source = stats(
        "Traffic",
        "Simulated, if the practice bot answered any live request in this range.",
        Figure(
            "Traffic",
            f"sgn({practice} > 0) or 0 * ({_total('requests')} > 0)",
            words={0: ("Real", NEUTRAL), 1: ("SIMULATED: practice bot", "orange")},
        ),
        missing=_IDLE,
    )
    watched = f"{_total('requests', _ANSWERED)} - {_total('canary_skipped')}"
    leaks = stats(
        "Canary leaks",
        "Answers that held the canary. In observe mode they reach the client. A request without a system prompt "
        "has no canary and cannot show a leak.",
        *(
            Figure(name, _if_any(_total("canary_leaks", f'action="{action}"'), watched), steps=((0, "green"), worse))
            for name, action, worse in (
                ("Reached a client", "observed", (0.5, "red")),
                ("Blocked", "blocked", (0.5, "orange")),
            )
        ),
        missing="Nothing watched",
    )
    requests = _total("requests")
    unwatched = stats(
        "Not inspected",
        "Where the gateway is blind: requests with no system prompt for a canary; images, audio and files; and "
        "requests relayed unread (pass_through, what observe mode cannot parse).",
        Figure("No canary", _if_any(_total("canary_skipped"), requests), steps=_ANY),
        Figure("Media", _if_any(_total("unscanned_media"), requests), steps=_ANY),
        Figure("Relayed", _if_any(_total("requests", 'outcome="relayed"'), requests), steps=_ANY),
        missing=_IDLE,
    )
    failed = share(_total("requests", 'outcome=~"error|upstream_error|rejected"'), requests)
    served = stats(
        "Requests",
        "Failed: the gateway's errors, the upstream's, and requests that the gateway rejected.",
        Figure("Requests", f"{requests} > 0"),
        Figure("Failed", failed, "percentunit", 1, ((0, "green"), (0.01, "orange"), (0.05, "red"))),
        missing=_IDLE,
    )
    cost = stats(
        "Cost",
        "By the price table in the settings. Tokens of a model without a price are in no sum of money.",
        Figure("{{currency}}", _cost("currency"), "none", None),
        Figure("Unpriced tokens", f"{_total('unpriced_tokens')} > 0", steps=_ANY),
        missing=_IDLE,
    )
    recalls = [(6, _recall_stat(method)) for method in _BIAS]
    return [
        (3, [(12, mode), (12, source)]),
        (5, [*recalls, (6, leaks), (6, cost)]),
        (4, [(12, served), (12, unwatched)]),
    ]


def _recall_stat(method: str) -> Panel:
    return stats(
        f"Recall, {method}",
        f"{_BIAS[method]} All entities are pooled, so the worst one stands beside it.",
        Figure("Recall", _found(method), "percentunit", 1, _RECALL),
        Figure("Worst entity", f"min({_found(method, 'entity')})", "percentunit", 1, _RECALL),
        Figure("Checks", f"{_checks(method)} > 0", steps=_SAMPLE),
        missing=_UNCHECKED,
    )


def _recall() -> list[Line]:
    figures = [
        figure
        for method in _BIAS
        for figure in (
            Figure(method.title(), _found(method, "entity"), "percentunit", 1, _RECALL),
            Figure(f"{method.title()} misses", _misses(method)),
            Figure(f"{method.title()} checks", _checks(method, by="entity"), steps=_SAMPLE),
        )
    ]
    about = " ".join(f"{method.title()}: {bias}" for method, bias in _BIAS.items())
    by_entity = grid(
        "Recall by entity",
        f"{about} Fewer than 100 checks are marked orange.",
        {"entity": "Entity"},
        *figures,
        missing=_UNCHECKED,
    )
    trends = [
        graph(
            f"Recall over time, {method}",
            "Over the 15 minutes before each point. A point needs 20 checks.",
            Figure(
                "{{entity}}",
                f"{_checks(method, 'caught', 'entity', '15m')} / ({_checks(method, '', 'entity', '15m')} >= 20)",
                "percentunit",
            ),
            missing="Too few checks",
        ).max(1)
        for method in _BIAS
    ]
    return [(13, [(24, by_entity)]), (7, [(12, trend) for trend in trends])]


def _personal_data() -> list[Line]:
    def by_entity(name: str, matchers: str = "") -> Figure:
        return Figure("{{entity}}", f"{_total(name, matchers, 'entity')} > 0", steps=_BLUE)

    outgoing = bars(
        "Personal data in requests",
        "Values in new text, not in resent history. Masked in enforce mode, unless pii.entities says count.",
        by_entity("pii_found", 'direction="request"'),
        missing="None counted",
    )
    origins = bars(
        "Where it came from",
        "The same values by origin. A steady count from system is often the operator's own number: see pii.allow.",
        Figure("{{origin}}", _total("pii_found", 'direction="request"', "origin") + " > 0", steps=_BLUE),
        missing="None counted",
    )
    incoming = bars(
        "Raw personal data in answers",
        "Values that the model wrote out itself. Masked in enforce mode, unless the client may see them.",
        by_entity("pii_found", 'direction="response"'),
        missing="None counted",
    )
    placeholders = bars(
        "Placeholders that reached customers",
        "Each is a value withheld, or an answer spoiled. In observe mode: raw values that would have become one.",
        by_entity("placeholders_delivered"),
        missing="None counted",
    )
    leaks = columns(
        "Leaks and recitals",
        "Answers in each bar's interval that held the canary, by its form, or a long run of the system prompt.",
        Figure("canary, {{form}}, {{action}}", _total("canary_leaks", by="form, action", window=_BAR) + " > 0"),
        Figure("recital, {{action}}", _total("prompt_recitals", by="action", window=_BAR) + " > 0"),
        missing="None counted",
    ).decimals(0)
    answered = f"sum(rate({_live('requests_total', _ANSWERED)}[{_RATE}]))"
    blocked = _live("requests_total", 'outcome="blocked"')
    refusals = graph(
        "Refusals",
        "Shares of answers. Live traffic has no labels, so this is not over-refusal: many refusals are right.",
        Figure("By the model", share(f"sum(rate({_live('refusals_total')}[{_RATE}]))", answered), "percentunit"),
        Figure("Blocked by the gateway", share(f"sum(rate({blocked}[{_RATE}]))", answered)),
        missing=_IDLE,
    )
    return [(9, [(6, outgoing), (6, origins), (6, incoming), (6, placeholders)]), (7, [(12, leaks), (12, refusals)])]


def _spending() -> list[Line]:
    def used(query: str) -> str:
        return f"{query} and on (model) ({_total('tokens', by='model')} > 0)"

    def part(name: str) -> str:
        return used(_total("token_parts", f'part="{name}"', "model"))

    by_model = grid(
        "Tokens and cost by model",
        "Cached and gateway tokens are part of input, and reasoning tokens of output. The gateway adds the canary "
        "sentence and placeholders. Counted locally: tokens for which the provider reported no usage.",
        {"model": "Model", "currency": "Currency"},
        Figure("Cost", _cost("model, currency"), "none", None, missing="Unpriced"),
        Figure("Input", used(_total("tokens", 'direction="input"', "model"))),
        Figure("Output", used(_total("tokens", 'direction="output"', "model"))),
        Figure("Cached", part("cached")),
        Figure("Reasoning", part("reasoning")),
        Figure("Added by the gateway", part("gateway")),
        Figure("Counted locally", _total("tokens", 'source!="provider"', "model") + " > 0", steps=_ANY),
        Figure("Unpriced tokens", _total("unpriced_tokens", by="model") + " > 0", steps=_ANY),
        missing="-",
    )
    tokens = columns(
        "Tokens",
        "Tokens in each bar's interval, by application (the apps setting) and direction.",
        Figure("{{app}}, {{direction}}", _total("tokens", by="app, direction", window=_BAR) + " > 0", "short"),
        missing=_IDLE,
    )
    cost = columns(
        "Cost of priced models",
        "Money in each bar's interval, by application. Unpriced models are not in it.",
        Figure("{{app}}, {{currency}}", _cost("app, currency", _BAR), "none"),
        missing="No priced traffic",
        stacked=False,  # Currencies do not add up.
    )
    return [(6, [(24, by_model)]), (7, [(12, tokens), (12, cost)])]


def _health() -> list[Line]:
    def latency(name: str, histogram: str, level: float) -> Figure:
        query = queries.quantile(level, _live(f"{histogram}_seconds_bucket"), _RATE)
        return Figure(f"{name}, p{level * 100:.0f}", query, "s")

    overhead = graph(
        "Gateway overhead",
        "Time that the filters took for one request, read from histogram buckets.",
        latency("Overhead", "overhead", 0.5),
        latency("Overhead", "overhead", 0.99),
        missing=_IDLE,
    )
    upstream = graph(
        "Latency",
        "Until the upstream's answer ended, and until a stream's first text went out to the client.",
        *(latency("Whole answer", "upstream", level) for level in (0.5, 0.95)),
        *(latency("First token", "first_token", level) for level in (0.5, 0.95)),
        missing=_IDLE,
    )
    outcomes = columns(
        "Requests and errors",
        "Requests in each bar's interval, by how they ended. The log line of a failed one names the error.",
        Figure("{{outcome}}", _total("requests", by="outcome", window=_BAR) + " > 0"),
        missing=_IDLE,
    ).decimals(0)
    for outcome, colour in {"ok": "green", "error": "dark-red", "upstream_error": "red", "rejected": "orange"}.items():
        outcomes.override_by_name(outcome, [fixed_colour(colour)])
    return [(8, [(8, overhead), (8, upstream), (8, outcomes)])]
