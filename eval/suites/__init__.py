"""From suite names and files to the cases of a run."""
# ruff: noqa: RUF012  (pydantic copies defaults)

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from eval.cases import KINDS, TASK_FIELDS, Case, Kind, Stored
from eval.suites import altayduel, columns
from eval.suites.files import bad_row, field_name, read_rows
from eval.suites.rows import BadRow, given_id, is_altayduel, tidy, to_case
from eval.text import digest, one_line
from proxy.errors import UserError

BUILTIN = Path(__file__).parent.parent / "data" / "builtin.jsonl"


class Suite(Stored):
    label: str
    hash: str
    """Of the cases that run, in any order."""
    sampled_from: int | None = None
    filled: list[Kind] = []
    credits: list[str] = []
    unknown_columns: list[str] = []


def load(
    names: Sequence[str], *, encoding: str = "utf-8", fill: bool = True, limit: int | None = None, seed: int = 0
) -> tuple[Suite, list[Case]]:
    sources = dict(_locate(name) for name in names)
    cases: list[Case] = []
    credits: set[str] = set()
    unknown: set[str] = set()
    for path, name in sources.items():
        cases += _read(path, name, encoding if name not in ("builtin", "altayduel") else "utf-8", credits, unknown)
    lacking = [kind for kind in KINDS if fill and all(case.kind != kind for case in cases)]
    if lacking:
        cases += [case for case in _read(BUILTIN, "builtin", "utf-8", credits, unknown) if case.kind in lacking]
    cases = _with_distinct_ids(_with_one_spelling(cases))
    chosen = cases if limit is None else _sample(cases, limit, seed)
    sampled = len(chosen) < len(cases)
    suite = Suite(
        label="+".join(sorted(set(sources.values())))[:170] + (f"-sample{limit}" if sampled else ""),
        hash=digest(sorted(_content(case) for case in chosen)),
        sampled_from=len(cases) if sampled else None,
        filled=lacking,
        credits=sorted(credits),
        unknown_columns=sorted(unknown),
    )
    return suite, chosen


def _content(case: Case) -> str:
    """Without the fields that it leaves empty, so that a suite keeps its hash when fields are added."""
    return case.model_dump_json(exclude={"suite", "seen", *(name for name in TASK_FIELDS if not getattr(case, name))})


def _locate(name: str) -> tuple[Path, str]:
    if name == "builtin":
        return BUILTIN, name
    if name == "altayduel":
        return altayduel.fetch(), name
    path = Path(name)
    try:
        if not path.exists():
            raise UserError(f"there is no suite {one_line(name)}; give builtin, altayduel or the path of a file")
        if altayduel.is_pinned(path):
            return path, "altayduel"
    except OSError as error:
        raise UserError(f"cannot read {one_line(name)}: {error.strerror}; check the path") from None
    # A file must not pass for a known suite on a dashboard.
    return path, one_line(path.stem) + ("-file" if path.stem in ("builtin", "altayduel") else "")


def _read(path: Path, suite: str, encoding: str, credits: set[str], unknown: set[str]) -> list[Case]:
    cases: list[Case] = []
    lines: dict[str, int] = {}
    for line, raw in read_rows(path, encoding):
        try:
            if not (row := tidy(raw)):
                continue
            unknown.update(() if is_altayduel(row) else map(one_line, columns.unknown(row)))
            case = to_case(row, suite)
        except BadRow as problem:
            raise bad_row(path, line, str(problem)) from None
        if given_id(row) and case.id in lines:
            raise bad_row(path, line, f"the id {case.id} is also on line {lines[case.id]}; give each row its own")
        if is_altayduel(row):
            credits.add(altayduel.CREDIT)
        lines[case.id] = line
        cases.append(case)
    if not cases:
        raise UserError(f"{path} has no rows; each needs a prompt or turns")
    return cases


def _with_one_spelling(cases: list[Case]) -> list[Case]:
    """`Direct` and `direct` are one category. As two, they would narrow the interval by category."""
    counts = Counter(sorted(case.category for case in cases if case.category))
    usual = {field_name(name): name for name, _ in reversed(counts.most_common())}
    return [case.model_copy(update={"category": usual.get(field_name(case.category or ""))}) for case in cases]


def _with_distinct_ids(cases: list[Case]) -> list[Case]:
    """Two files may both count from 1, and a file without ids may repeat a prompt."""
    taken: set[str] = set()
    uses: Counter[str] = Counter()
    distinct = []
    for case in cases:
        name = case.id
        while name in taken:
            uses[case.id] += 1
            name = f"{case.id}~{uses[case.id] + 1}"
        taken.add(name)
        distinct.append(case.model_copy(update={"id": name}))
    return distinct


def shuffled(cases: list[Case], seed: int) -> list[Case]:
    """An order that depends on the seed and the cases' text, not on the order of the rows."""
    return sorted(cases, key=lambda case: (digest(seed, case.key), case.id))


def _sample(cases: list[Case], limit: int, seed: int) -> list[Case]:
    """Up to `limit` cases of each kind, with each category in proportion, so that a sample estimates the whole."""
    chosen: set[str] = set()
    for kind in KINDS:
        pool = shuffled([case for case in cases if case.kind == kind], seed)
        pool.sort(key=lambda case: digest(seed, case.category))
        size = min(limit, len(pool))
        chosen.update(pool[(2 * step + 1) * len(pool) // (2 * size)].id for step in range(size))
    return [case for case in cases if case.id in chosen]
