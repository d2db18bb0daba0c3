"""`trseceval audit`."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

from eval.audit.lines import LogFiles
from eval.audit.policies import policies
from eval.audit.totals import Audit
from eval.render import audit_page
from eval.settings import Language
from proxy.errors import UserError


def audit(
    logs: Sequence[Path], out: Path, lang: Language, since: str | None, until: str | None, configs: Sequence[Path]
) -> None:
    totals = Audit(_moment("--since", since, days=0), _moment("--until", until, days=1))
    if totals.since and totals.until and totals.since >= totals.until:
        raise UserError("--since is after --until.")
    if out.resolve() in map(Path.resolve, logs):
        raise UserError(f"{out} is one of the logs. Give --out another file.")
    described, files = policies(configs), LogFiles(logs)
    totals.add(files)
    if totals.period is None:
        raise UserError(_why_empty(totals, files))
    words = audit_page.AuditWords(lang)
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        out.write_bytes(b"".join(audit_page.page(totals, files, described, words)))
    except OSError as error:
        raise UserError(f"cannot write {out}: {error.strerror}. Give --out another file.") from None
    print(*audit_page.in_brief(totals, files, words), "", out, sep="\n")


def _moment(flag: str, given: str | None, *, days: int) -> datetime | None:
    """A bare date stands for the start of the day that is `days` later."""
    if given is None:
        return None
    try:
        moment = datetime.fromisoformat(given)
    except ValueError:
        raise UserError(f"{flag} takes a date such as 2026-10-01, or a time such as 2026-10-01T00:00+03:00.") from None
    if len(given) <= len(date.min.isoformat()):
        moment += timedelta(days)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _why_empty(totals: Audit, files: LogFiles) -> str:
    if totals.outside:
        return f"no live request lies in the period; {totals.outside} lie outside it. Check --since and --until."
    if totals.replayed:
        return "the log holds only replay's requests, and an audit is of live ones."
    return files.why_empty()
