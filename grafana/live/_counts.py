"""The counts that the live dashboard's rows share, for the chosen deployment and apps."""

from grafana import queries
from grafana.board import JOB
from grafana.panels import Steps
from grafana.queries import series, share

APP = 'app=~"$app"'
RANGE, BAR, RATE = "$__range", "$__interval", "$__rate_interval"
IDLE, NONE = "No traffic", "None counted"
ANSWERED = 'api=~"chat|responses|messages", outcome=~"ok|blocked"'
CACHED, REPORTED_INPUT = 'part="cached"', 'direction="input", source="provider"'
"""Only a provider's own usage says what was cached."""
ANY: Steps = ((1, "orange"),)
BLUE: Steps = ((0, "blue"),)


def live(name: str, matchers: str = "") -> str:
    return series(name, JOB, APP, 'traffic="live"', matchers)


def total(name: str, matchers: str = "", by: str = "", window: str = RANGE) -> str:
    return queries.total(live(f"{name}_total", matchers), window, by, job=JOB)


def if_any(count: str, exposure: str) -> str:
    """A zero is shown only if there was something to count."""
    return f"{count} > 0 or ({count} and on () ({exposure} > 0))"


def cost(by: str, window: str = RANGE) -> str:
    """A priced model that nobody called must not put a cost of zero beside an unpriced one's traffic."""
    spent = total("cost", by="model, app, currency", window=window)
    return f"sum by ({by}) ({spent} and on (model, app) ({total('tokens', by='model, app', window=window)} > 0))"


def cached_share(by: str = "") -> str:
    return share(total("token_parts", CACHED, by), total("tokens", REPORTED_INPUT, by))
