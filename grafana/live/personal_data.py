"""What was found, and what customers did not see whole."""

from grafana.board import Line
from grafana.live._counts import BLUE, NONE, total
from grafana.panels import Figure, bars, grid


def lines() -> list[Line]:
    def by_entity(name: str, matchers: str = "") -> Figure:
        return Figure("{{entity}}", f"{total(name, matchers, 'entity')} > 0", steps=BLUE)

    outgoing = bars(
        "Personal data in requests",
        "Values in new text, not in resent history. Masked in enforce mode, unless the settings only count them.",
        by_entity("pii_found", 'direction="request"'),
        missing=NONE,
    )
    origins = bars(
        "Where it came from",
        "The same values by origin. A steady count from system is often the operator's own number: see pii.allow.",
        Figure("{{origin}}", total("pii_found", 'direction="request"', "origin") + " > 0", steps=BLUE),
        missing=NONE,
    )
    incoming = bars(
        "Raw personal data in answers",
        "Values that the model wrote out itself. In enforce mode a customer sees whole only what they may see.",
        by_entity("pii_found", 'direction="response"'),
        missing=NONE,
    )
    partial = grid(
        "Where answers were partial",
        "Values that a customer saw only in part, such as M*** K***, by the tool that gave them (none: no tool did). "
        "In observe mode: those that would have been. If they are the customer's own, `trseceval policy` drafts the "
        "setting.",
        {"tool": "Tool", "entity": "Entity"},
        Figure("Values", f"{total('partial_forms', by='tool, entity')} > 0"),
        missing=NONE,
    )
    hidden = bars(
        "Placeholders that could not be restored",
        "The model invented or damaged them, or put them into a URL, so the customer saw stars. Each spoils an answer.",
        by_entity("placeholders_delivered"),
        missing=NONE,
    )
    return [(9, [(8, outgoing), (8, origins), (8, incoming)]), (8, [(16, partial), (8, hidden)])]
