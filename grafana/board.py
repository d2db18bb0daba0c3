"""What the two dashboards share: variables, links and the grid."""

from collections.abc import Mapping
from itertools import count

from grafana_foundation_sdk.builders import dashboard as builders
from grafana_foundation_sdk.models import dashboard

from grafana.panels import SOURCE, Panel

JOB = 'job="$job"'
Line = tuple[int, list[tuple[int, Panel]]]
"""A height, and panels with their widths, which add up to 24."""


def board(name: str, about: str, *, since: str, refresh: str) -> builders.Dashboard:
    siblings = builders.DashboardLink("TR-SecEval").type(dashboard.DashboardLinkType.DASHBOARDS).tags(["trseceval"])
    # The SDK's default hides the link in a menu, and it leaves a None out of the JSON.
    siblings.build().placement = None  # type: ignore[assignment]
    return (
        builders.Dashboard(f"TR-SecEval: {name}")
        .uid(f"trseceval-{name.lower()}")
        .description(about)
        .tags(["trseceval"])
        .time(f"now-{since}", "now")
        .refresh(refresh)
        .tooltip(dashboard.DashboardCursorSync.CROSSHAIR)
        .link(siblings.include_vars(True))
        .with_variable(builders.DatasourceVariable("datasource").label("Data source").type("prometheus"))
        .with_variable(choice("job", "Deployment", "trseceval_enforcing"))
    )


def choice(label: str, title: str, selector: str, name: str = "") -> builders.QueryVariable:
    query = f"label_values({selector}, {label})"
    return (
        builders.QueryVariable(name or label)
        .label(title)
        .datasource(SOURCE)
        .query(query)
        .definition(query)
        .refresh(dashboard.VariableRefresh.ON_TIME_RANGE_CHANGED)
        .sort(dashboard.VariableSort.ALPHABETICAL_ASC)
    )


def laid_out(empty: builders.Dashboard, sections: Mapping[str, list[Line]]) -> dashboard.Dashboard:
    ids = count(1)
    for heading, lines in sections.items():
        empty.with_row(builders.Row(heading).id(next(ids)))
        for height, panels in lines:
            for width, panel in panels:
                empty.with_panel(panel.id(next(ids)).span(width).height(height))
    return empty.build()
