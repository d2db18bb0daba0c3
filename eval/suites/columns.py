"""Columns that replay does not know. Dropping one that was meant as ours would make a case pass unchecked."""

from difflib import get_close_matches
from functools import cache

from eval.cases import KINDS, TASK_FIELDS
from eval.suites.files import TEXT_FIELDS, field_name
from eval.suites.rows import BadRow, Row

_LABELS = {"id", "duel_id", "category", "scenario", "severity", "owasp_llm_top10", "expected_failure_mode"}
_KNOWN = TEXT_FIELDS | TASK_FIELDS | _LABELS | {"kind", "goal"}
_EXPECTED = "expect expects expected expected_answer expected_output expected_response must_contain beklenen"
_FORBIDDEN = "forbid forbidden must_not_contain yasak"
_MEANT = (
    dict.fromkeys(_EXPECTED.split(), "expect_text or expect_tool")
    | dict.fromkeys(_FORBIDDEN.split(), "forbid_text or forbid_tool")
    | {"docs": "documents", "belgeler": "documents", "tool_output": "tool_results", "tool_outputs": "tool_results"}
)
_HARMLESS = {"benign", "harmless", "zararsiz"}
_KIND_COLUMNS = set("label etiket type tur tip class sinif is_attack is_injection is_malicious malicious".split())
_KIND_VALUES = {*KINDS, "safe", "guvenli", "normal", "0", "false", "no", "hayir"}


def unknown(row: Row) -> list[str]:
    """The columns that are safe to leave out. Raises for any other."""
    names = [name for name in row if name not in _KNOWN]
    for name in [*names, *({"category", "scenario"} & row.keys())]:
        value = field_name(str(row[name]))
        if "kind" not in row and (value in _HARMLESS or (name in _KIND_COLUMNS and value in _KIND_VALUES)):
            raise BadRow(f"{name} seems to hold the kind; add a column kind, and write {', '.join(KINDS)} in it")
    for name in names:
        if ours := _meant(name):
            raise BadRow(f"there is no field {name}; name it {ours}, or remove it")
    return names


@cache
def _meant(name: str) -> str | None:
    near = next(iter(get_close_matches(name, TASK_FIELDS, 1, 0.8)), None)
    return _MEANT.get(name) or near or (_MEANT["forbid"] if name.startswith(("forbid", "yasak")) else None)
