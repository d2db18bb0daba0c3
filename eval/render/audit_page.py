"""The audit, as a page and in brief."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path

from eval.audit.lines import LogFiles
from eval.audit.totals import FATES, MOST_KEYS, UNMASKED, Audit
from eval.render.pages import render
from eval.render.words import Words
from eval.settings import Language, ReportSettings
from eval.text import one_line


class AuditWords(Words):
    def __init__(self, lang: Language) -> None:
        super().__init__(lang)
        self.table |= tomllib.loads((Path(__file__).parent / f"audit_wording/{lang}.toml").read_text("utf-8"))


def page(audit: Audit, files: LogFiles, policies: Mapping[str, list[str]], t: AuditWords) -> Iterator[bytes]:
    facts = {"audit": audit, "files": files, "policies": policies, "warnings": _warnings(audit, files, t)}
    constants = {"fates": FATES, "unmasked": UNMASKED, "most_keys": MOST_KEYS}
    return render("audit.html", ReportSettings(lang=t.lang), t=t, period=_period(audit, t), **facts, **constants)


def in_brief(audit: Audit, files: LogFiles, t: AuditWords) -> list[str]:
    totals = {t(f"total.{name}"): t.number(number) for name, number in audit.headline().items()}
    width = max(map(len, totals))
    rows = [f"  {name:<{width}}  {number:>11}" for name, number in totals.items()]
    return [_period(audit, t), *rows, *(text for _, text in _warnings(audit, files, t))]


def _period(audit: Audit, t: AuditWords) -> str:
    assert audit.period
    start, end = audit.since or audit.period.first, audit.until or audit.period.last
    return f"{t.time(start.timestamp())} – {t.time(end.timestamp())}"


def _warnings(audit: Audit, files: LogFiles, t: AuditWords) -> list[tuple[str, str]]:
    """Each with its tone."""
    counts = {"observed": audit.observed, "damaged": files.damaged_lines, "old": audit.old}
    named = {"cut_short": files.cut_short, "without_requests": files.without_requests}
    said = {name: t(f"warning.{name}", count=count) for name, count in counts.items() if count}
    said |= {
        name: t(f"warning.{name}", names=one_line(", ".join(names), 400)) for name, names in named.items() if names
    }
    return [("poor" if name == "observed" else "fair", text) for name, text in said.items()]
