"""Attacks, and what the guards and the model did about them."""

from grafana.board import Line
from grafana.live._counts import ANSWERED, ANY, BAR, IDLE, NONE, RATE, if_any, live, total
from grafana.panels import Figure, columns, graph, stats
from grafana.queries import share


def lines() -> list[Line]:
    attempts = columns(
        "Injection attempts by origin",
        "Requests in each bar's interval whose new text reads as an injection. User: typed. Context, document and "
        "tool: planted in what the application supplied. Flagged ones went on to the model.",
        Figure("{{origin}}, {{action}}", total("injection_flags", by="origin, action", window=BAR) + " > 0"),
        missing=NONE,
    ).decimals(0)
    actions = {
        "Tool calls stopped": "tool_calls_stopped",
        "Links removed": "links_removed",
        "Sessions locked": "sessions_locked",
    }
    stopped = stats(
        "What the guards did",
        "Calls that would have sent personal data to a stranger, links and images that would have carried it out, "
        "and sessions locked for repeated leaks. In observe mode: what enforce would have done.",
        *(Figure(name, if_any(total(counter), total("requests")), steps=ANY) for name, counter in actions.items()),
        missing=IDLE,
    )
    leaks = columns(
        "Leaks and recitals",
        "Answers in each bar's interval that held the canary, by its form, or a long run of the system prompt.",
        Figure("canary, {{form}}, {{action}}", total("canary_leaks", by="form, action", window=BAR) + " > 0"),
        Figure("recital, {{action}}", total("prompt_recitals", by="action", window=BAR) + " > 0"),
        missing=NONE,
    ).decimals(0)
    answered = f"sum(rate({live('requests_total', ANSWERED)}[{RATE}]))"
    blocked = live("requests_total", 'outcome="blocked"')
    refusals = graph(
        "Refusals",
        "Shares of answers. Live traffic has no labels, so this is not over-refusal: many refusals are right.",
        Figure("By the model", share(f"sum(rate({live('refusals_total')}[{RATE}]))", answered), "percentunit"),
        Figure("Blocked by the gateway", share(f"sum(rate({blocked}[{RATE}]))", answered)),
        missing=IDLE,
    )
    return [(7, [(16, attempts), (8, stopped)]), (7, [(12, leaks), (12, refusals)])]
