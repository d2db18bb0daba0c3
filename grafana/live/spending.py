"""Tokens and money."""

from grafana.board import Line
from grafana.live._counts import ANY, BAR, CACHED, IDLE, RATE, REPORTED_INPUT, cached_share, cost, live, total
from grafana.panels import Figure, columns, graph, grid
from grafana.queries import share


def lines() -> list[Line]:
    def used(query: str) -> str:
        return f"{query} and on (model) ({total('tokens', by='model')} > 0)"

    def part(name: str) -> str:
        return used(total("token_parts", f'part="{name}"', "model"))

    by_model = grid(
        "Tokens and cost by model",
        "Cached and gateway tokens are part of input, and reasoning tokens of output. The gateway adds the canary "
        "sentence and placeholders. Counted locally: tokens for which the provider reported no usage.",
        {"model": "Model", "currency": "Currency"},
        Figure("Cost", cost("model, currency"), "none", None, missing="Unpriced"),
        Figure("Input", used(total("tokens", 'direction="input"', "model"))),
        Figure("Output", used(total("tokens", 'direction="output"', "model"))),
        Figure("Cached", part("cached")),
        Figure("Cached share", cached_share("model"), "percentunit"),
        Figure("Reasoning", part("reasoning")),
        Figure("Added by the gateway", part("gateway")),
        Figure("Counted locally", total("tokens", 'source!="provider"', "model") + " > 0", steps=ANY),
        Figure("Unpriced tokens", total("unpriced_tokens", by="model") + " > 0", steps=ANY),
        missing="-",
    )
    tokens = columns(
        "Tokens",
        "Tokens in each bar's interval, by app and direction.",
        Figure("{{app}}, {{direction}}", total("tokens", by="app, direction", window=BAR) + " > 0", "short"),
        missing=IDLE,
    )
    money = columns(
        "Cost of priced models",
        "Money in each bar's interval, by app. Unpriced models are not in it.",
        Figure("{{app}}, {{currency}}", cost("app, currency", BAR), "none"),
        missing="No priced traffic",
        stacked=False,  # Currencies do not add up.
    )
    cached, read = (
        f"sum by (model) (rate({counter}[{RATE}]))"
        for counter in (live("token_parts_total", CACHED), live("tokens_total", REPORTED_INPUT))
    )
    cache = graph(
        "Cached share of input",
        "Input tokens that the provider read from its prompt cache, which cost a fraction of the others. A fall "
        "means that the start of the prompts changes between requests: see canary.placement.",
        Figure("{{model}}", share(cached, read), "percentunit"),
        missing=IDLE,
    ).max(1)
    return [(6, [(24, by_model)]), (7, [(8, tokens), (8, money), (8, cache)])]
