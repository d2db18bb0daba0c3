"""The live dashboard. Replay's traffic is in none of its panels."""

from grafana_foundation_sdk.models import dashboard

from grafana.board import JOB, board, choice, laid_out
from grafana.live import glance, guards, health, personal_data, recall, spending
from grafana.queries import series


def build() -> dashboard.Dashboard:
    about = "What the gateway sees on live traffic. Totals cover the chosen time range."
    apps = choice("app", "App", series("enforcing", JOB)).multi(True).include_all(True).all_value(".*")
    apps.current(dashboard.VariableOption(text="All", value="$__all"))
    sections = {
        "Is anything leaking, and what does it cost?": glance.lines(),
        "Recall: how much personal data the recognizers find": recall.lines(),
        "Personal data": personal_data.lines(),
        "Attacks and refusals": guards.lines(),
        "Tokens and cost": spending.lines(),
        "Health": health.lines(),
    }
    return laid_out(board("Live", about, since="1h", refresh="30s").with_variable(apps), sections)
