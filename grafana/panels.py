"""The kinds of panel. In each, a missing value is grey and says what is missing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from grafana_foundation_sdk.builders import bargauge, prometheus, stat, table, timeseries
from grafana_foundation_sdk.builders import common as options
from grafana_foundation_sdk.builders import dashboard as builders
from grafana_foundation_sdk.models import common, dashboard
from grafana_foundation_sdk.models.prometheus import PromQueryFormat

SOURCE = common.DataSourceRef(type_val="prometheus", uid="${datasource}")
NEUTRAL = "text"
Steps = Sequence[tuple[float, str]]
"""Each colour, with the value at which it begins."""
Panel = stat.Panel | bargauge.Panel | table.Panel | timeseries.Panel
_P = TypeVar("_P", stat.Panel, bargauge.Panel, table.Panel, timeseries.Panel)


@dataclass(frozen=True, slots=True)
class Figure:
    name: str
    """May hold `{{label}}`, except in a table."""
    query: str
    unit: str = "locale"
    decimals: int | None = 0
    steps: Steps = ()
    words: Mapping[int, tuple[str, str]] | None = None
    """The text and colour that stand for each value."""
    missing: str | None = None
    """What a table's empty cell says, if not the same as the panel."""


def stats(title: str, about: str, *figures: Figure, missing: str) -> stat.Panel:
    named = len(figures) > 1 or "{{" in figures[0].name
    panel = (
        _base(stat.Panel(), title, about, figures[0], missing)
        .targets([_query(figure, at).instant() for at, figure in enumerate(figures)])
        .reduce_options(options.ReduceDataOptions().calcs(["lastNotNull"]).values(False))
        .graph_mode(common.BigValueGraphMode.NONE)
        .color_mode(common.BigValueColorMode.VALUE)
        .text_mode(common.BigValueTextMode.VALUE_AND_NAME if named else common.BigValueTextMode.VALUE)
        .orientation(common.VizOrientation.HORIZONTAL)
    )
    for at, figure in enumerate(figures[1:], 1):
        panel.override_by_query(_ref(at), _look(figure, missing))
    return panel


def bars(title: str, about: str, figure: Figure, *, missing: str) -> bargauge.Panel:
    return (
        _base(bargauge.Panel(), title, about, figure, missing)
        .with_target(_query(figure, 0).expr(f"sort_desc({figure.query})").instant())
        .reduce_options(options.ReduceDataOptions().calcs(["lastNotNull"]).values(False))
        .orientation(common.VizOrientation.HORIZONTAL)
        .display_mode(common.BarGaugeDisplayMode.BASIC)
        # Without a display name, Grafana leaves a lone bar unlabelled.
        .display_name(figure.name.replace("{{", "${__field.labels.").replace("}}", "}"))
        .min(0)
    )


def grid(
    title: str, about: str, labels: Mapping[str, str], *columns: Figure, missing: str, hidden: str = ""
) -> table.Panel:
    """One row for each set of label values. `labels` gives their headings."""
    headings = {**labels, **{f"Value #{_ref(at)}": column.name for at, column in enumerate(columns)}}
    arrangement = {
        "excludeByName": dict.fromkeys(["Time", *hidden.split()], True),
        "indexByName": {field: at for at, field in enumerate(headings)},
        "renameByName": headings,
    }
    panel = (
        table.Panel()
        .title(title)
        .description(about)
        .datasource(SOURCE)
        .no_value(missing)
        .targets([_query(column, at).format(PromQueryFormat.TABLE).instant() for at, column in enumerate(columns)])
        .with_transformation(dashboard.DataTransformerConfig("merge", options={}))
        .with_transformation(dashboard.DataTransformerConfig("organize", options=arrangement))
        .sort_by([options.TableSortByFieldState().display_name(next(iter(labels.values()))).desc(False)])
        .cell_height(common.TableCellHeight.SM)
        .min_width(80)
    )
    coloured = dashboard.DynamicConfigValue("custom.cellOptions", common.TableColorTextCellOptions())
    for column in columns:
        panel.override_by_name(column.name, [*_look(column, column.missing or missing), coloured])
    return panel


def graph(title: str, about: str, *figures: Figure, missing: str) -> timeseries.Panel:
    """All of its figures take the first one's unit, and its steps as dashed lines."""
    first = figures[0]
    lines = common.GraphThresholdsStyleMode.DASHED if first.steps else common.GraphThresholdsStyleMode.OFF
    legend = options.VizLegendOptions().show_legend(True).display_mode(common.LegendDisplayMode.LIST)
    panel = (
        timeseries.Panel()
        .title(title)
        .description(about)
        .datasource(SOURCE)
        .no_value(missing)
        .targets([_query(figure, at).range() for at, figure in enumerate(figures)])
        .unit(first.unit)
        .min(0)
        .color_scheme(builders.FieldColor().mode(dashboard.FieldColorModeId.PALETTE_CLASSIC))
        .thresholds(_thresholds(first.steps))
        .thresholds_style(options.GraphThresholdsStyleConfig().mode(lines))
        .legend(legend.placement(common.LegendPlacement.BOTTOM))
        .tooltip(options.VizTooltipOptions().mode(common.TooltipDisplayMode.MULTI).sort(common.SortOrder.DESCENDING))
        .line_width(2)
        .span_nulls(False)
    )
    # An axis that has only zeros to show would otherwise run to 10,000%.
    return panel.axis_soft_max(0.1) if first.unit == "percentunit" else panel


def columns(title: str, about: str, *figures: Figure, missing: str, stacked: bool = True) -> timeseries.Panel:
    """Bars, for totals over `$__interval`."""
    stacking = common.StackingMode.NORMAL if stacked else common.StackingMode.NONE
    return (
        graph(title, about, *figures, missing=missing)
        .draw_style(common.GraphDrawStyle.BARS)
        .bar_alignment(common.BarAlignment.BEFORE)
        .stacking(options.StackingConfig().mode(stacking).group("A"))
        .show_points(common.VisibilityMode.NEVER)
        .fill_opacity(80 if stacked else 30)
        .line_width(1)
        .interval("1m")
        .max_data_points(60)
    )


def fixed_colour(colour: str) -> dashboard.DynamicConfigValue:
    return dashboard.DynamicConfigValue("color", dashboard.FieldColor(dashboard.FieldColorModeId.FIXED, colour))


def _base(panel: _P, title: str, about: str, figure: Figure, missing: str) -> _P:
    panel.title(title).description(about).datasource(SOURCE).no_value(missing).unit(figure.unit)
    panel.color_scheme(builders.FieldColor().mode(dashboard.FieldColorModeId.THRESHOLDS))
    panel.thresholds(_thresholds(figure.steps)).mappings(_mappings(figure, missing))
    return panel if figure.decimals is None else panel.decimals(figure.decimals)


def _look(figure: Figure, missing: str) -> list[dashboard.DynamicConfigValue]:
    look = {
        "unit": figure.unit,
        "decimals": figure.decimals,
        "thresholds": _thresholds(figure.steps).build(),
        "mappings": _mappings(figure, missing),
        "noValue": missing,
    }
    return [dashboard.DynamicConfigValue(name, value) for name, value in look.items() if value is not None]


def _thresholds(steps: Steps) -> builders.ThresholdsConfig:
    # Grafana paints a missing value in the base colour, so that one is never green.
    chosen = [dashboard.Threshold(None, NEUTRAL), *(dashboard.Threshold(*step) for step in steps)]
    return builders.ThresholdsConfig().mode(dashboard.ThresholdsMode.ABSOLUTE).steps(chosen)


def _mappings(figure: Figure, missing: str) -> list[dashboard.ValueMapping]:
    absent = dashboard.DashboardSpecialValueMapOptions(
        dashboard.SpecialValueMatch.NULL_AND_NAN, dashboard.ValueMappingResult(missing, "gray")
    )
    words = {str(value): dashboard.ValueMappingResult(*word) for value, word in (figure.words or {}).items()}
    mappings: list[dashboard.ValueMapping] = [dashboard.SpecialValueMap(absent)]
    if words:
        mappings.append(dashboard.ValueMap(words))
    if figure.unit == "percentunit":  # Rounding must not turn a few misses into a perfect score.
        for low, high, text in ((1e-12, 0.0005, "<0.1%"), (0.9995, 1 - 1e-12, ">99.9%")):
            near = dashboard.DashboardRangeMapOptions(low, high, dashboard.ValueMappingResult(text))
            mappings.append(dashboard.RangeMap(near))
    return mappings


def _query(figure: Figure, at: int) -> prometheus.Dataquery:
    return prometheus.Dataquery().datasource(SOURCE).ref_id(_ref(at)).expr(figure.query).legend_format(figure.name)


def _ref(at: int) -> str:
    return chr(ord("A") + at)
