"""`trseceval policy`."""

import sys
from collections.abc import Sequence
from pathlib import Path

from eval.audit.lines import LogFiles
from eval.audit.tools import ToolTotals
from eval.render.policy_draft import draft
from eval.text import one_line
from proxy.errors import UserError


def policy(logs: Sequence[Path], app: str | None) -> None:
    totals, files = ToolTotals(app), LogFiles(logs)
    totals.add(files)
    if not totals.requests:
        raise UserError(_why_empty(totals, files))
    # TOML is UTF-8, whatever the terminal's encoding.
    sys.stdout.buffer.write(draft(totals, files).encode())


def _why_empty(totals: ToolTotals, files: LogFiles) -> str:
    if totals.old:
        return "the log is of a release that named no tools. Run this one in observe mode, and give its log."
    if totals.other_apps:
        return f"no live request is that app's. Give --gateway-app one of {one_line(', '.join(totals.other_apps))}."
    if totals.replayed:
        return "the log holds only replay's requests, and a draft is made from live ones."
    return files.why_empty()
