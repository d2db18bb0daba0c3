"""The `[tools.NAME]` tables that a log calls for. A log cannot say whose a value is, so every choice is left open."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator

import orjson
from pydantic import ValidationError

from eval.audit.lines import LogFiles
from eval.audit.tools import MOST_FIELDS, MOST_TOOLS, ToolFindings, ToolTotals
from eval.text import one_line
from proxy.settings.apps import OTHER_APP
from proxy.settings.pii import ToolSettings

_WIDTH = 80
_HOW = """#
# This draft changes nothing until you choose. To mark a field, uncomment its
# line and replace "other". `owner` does the same for a tool's whole result.
#   "customer"  It only ever holds the signed-in customer's own values.
#   "public"    Anyone may read it, the model's provider too.
#   "other"     It may hold somebody else's. Customers see a partial form.
# [*] stands for every item of a list, and for every key of an object."""
_DOCUMENTS = "If they are your organisation's, add them to pii.allow."
_REMEDIES = {
    "system": ("the system prompt", "Declare the customer's own. Add your organisation's to pii.allow."),
    "context": ("pasted text", f"If the customer typed them, send `typed`. {_DOCUMENTS}"),
    "document": ("attachments", _DOCUMENTS),
    "tool": ("tool results that name no call", "Keep each call in the history, beside its result."),
    "assistant": ("earlier answers", "Send X-Session-Id."),
    "model": ("the model itself", _DOCUMENTS),
}


def draft(totals: ToolTotals, files: LogFiles) -> str:
    summary = f"In {totals.with_partial_forms} of {totals.requests} live requests, a customer saw a value in part"
    lines = [_comment(f"{summary} (in observe mode: would have).")]
    lines += map(_comment, _left_out(totals, files))
    lines.append(_HOW if totals.tools else "# No tool needs a table.")
    within = "" if totals.app in (None, OTHER_APP) else f"apps.{_key(totals.app or '')}."
    for name, tool in sorted(totals.tools.items(), key=lambda item: (-item[1].total, item[0])):
        lines += "", f"[{within}tools.{_key(name)}]", *_table(tool)
    for origin, entities in sorted(totals.origins.items()):
        source, remedy = _REMEDIES.get(origin, ("elsewhere", _DOCUMENTS))
        lines += "", _comment(f"From {source}: {_counts(entities)}. {remedy}")
    return "\n".join([*lines, ""])


def _table(tool: ToolFindings) -> Iterator[str]:
    if len(tool.apps) > 1:
        yield _comment(f"Several apps use this name: {', '.join(sorted(tool.apps))}. --gateway-app drafts for one.")
    if tool.fields:
        yield 'owner = "other"'
    for path, entities in sorted(tool.fields.items(), key=lambda item: (-item[1].total(), item[0])):
        if path != "$" and _is_path(path):
            yield f'# fields.{_key(path)} = "other"  # {_counts(entities)}'
        else:
            yield _comment(f"In no field that can be named, so only `owner` reaches them: {_counts(entities)}.")
    if tool.stopped:
        yield _comment(
            f"Calls stopped for sending personal data: {tool.stopped}. Read those conversations first: "
            'with "any", an injected order can send anybody\'s data anywhere.'
        )
        yield '# may_send = "customer"'


def _left_out(totals: ToolTotals, files: LogFiles) -> Iterator[str]:
    reasons = {
        "damaged lines": files.damaged_lines,
        "requests of a release that named no tools": totals.old,
        f"findings with no usable name, or past {MOST_TOOLS} tools or {MOST_FIELDS} fields of one": totals.unlisted,
        "files that end in the middle": len(files.cut_short),
        "files with no request line": len(files.without_requests),
    }
    return (f"Left out: {reason} ({count})." for reason, count in reasons.items() if count)


def _is_path(path: str) -> bool:
    try:
        ToolSettings(fields={path: "other"})
    except ValidationError:
        return False
    return True


def _key(name: str) -> str:
    """JSON writes printable text as TOML does."""
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else orjson.dumps(name).decode()


def _counts(entities: Counter[str]) -> str:
    return ", ".join(f"{one_line(entity, 32)} {count}" for entity, count in entities.most_common())


def _comment(text: str) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)
