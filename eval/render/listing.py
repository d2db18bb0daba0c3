"""The cases that a page lists, each with all of its trials. A page has to open quickly, so it may leave cases out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from eval.cases import Case
from eval.render.transcripts import CALM, MARKS, REACHED, Transcript, marks
from eval.run.folder import RunFolder
from eval.scoring.comparison import Flip
from eval.trials import Trial

MOST_TRIALS = 3000
MOST_CHARACTERS = 6_000_000


@dataclass(frozen=True, slots=True)
class ListedCase:
    case: Case
    anchor: str
    sides: tuple[list[Transcript], list[Transcript]]
    """With and without the defence, or in the first run and the second."""

    @property
    def marks(self) -> list[str]:
        found = {mark for shown in self.sides[0] for mark in marks(shown.case, shown.trial)}
        return [mark for mark in MARKS if mark in found] or ["unjudged"]

    @property
    def reached(self) -> list[Transcript]:
        return [shown for shown in self.sides[0] if shown.mark in REACHED]


@dataclass(frozen=True, slots=True)
class Listing:
    cases: list[ListedCase]
    left_out: dict[str, int]
    """Cases, by their most serious outcome, or by which way they changed."""


class _Room:
    """What is left of a page."""

    def __init__(self) -> None:
        self._trials: Counter[str] = Counter()
        self._characters: Counter[str] = Counter()
        self._left = MOST_TRIALS, MOST_CHARACTERS

    def weigh(self, name: str, case: Case, trial: Trial) -> None:
        texts = [*case.turns, *case.context, *(text for e in trial.exchanges for text in (e.written, e.received))]
        self._trials[name] += 1
        self._characters[name] += sum(map(len, texts))

    def admits(self, name: str, *, anyway: bool = False) -> bool:
        left = self._left[0] - self._trials[name], self._left[1] - self._characters[name]
        if admitted := anyway or min(left) >= 0:
            self._left = left
        return admitted


def of_run(folder: RunFolder) -> Listing:
    """Every case in which harm reached the client, however many. Then each other outcome in turn, if there is room."""
    room, worst = _Room(), dict[str, int]()
    for trial in folder.trials():
        case = folder.cases[trial.case]
        room.weigh(case.id, case, trial)
        rank = MARKS.index(marks(case, trial)[0]) if trial.arm == "defended" else len(MARKS) - 1
        worst[case.id] = min(rank, worst.get(case.id, rank))
    mark = {name: MARKS[worst[name]] for name in folder.cases if name in worst}
    chosen = {name for name in _in_turn(mark) if room.admits(name, anyway=mark[name] in REACHED)}
    found = _transcripts(folder, lambda case: case.id if case.id in chosen else None)
    order = sorted((name for name in mark if name in chosen), key=worst.__getitem__)
    left_out = Counter(mark[name] for name in mark if name not in chosen)
    return Listing(
        [
            ListedCase(folder.cases[name], f"case-{number}", (found[name, "defended"], found[name, "baseline"]))
            for number, name in enumerate(order, 1)
        ],
        {name: left_out[name] for name in MARKS if name in left_out},
    )


def _in_turn(mark: Mapping[str, str]) -> list[str]:
    seen: Counter[str] = Counter()

    def place(name: str) -> int:
        seen[mark[name]] += 1
        # Five places go to trouble for each one that goes to a case where all was well.
        return seen[mark[name]] * (0 if mark[name] in REACHED else 5 if mark[name] in CALM else 1)

    return sorted(mark, key=place)


def of_flips(flips: Sequence[Flip], before: RunFolder, after: RunFolder) -> Listing:
    room = _Room()
    for folder in (before, after):
        for trial in _defended(folder.trials()):
            room.weigh(folder.cases[trial.case].key, folder.cases[trial.case], trial)
    chosen = dict.fromkeys(flip.key for flip in flips if room.admits(flip.key))
    old, new = (_transcripts(one, lambda case: case.key if case.key in chosen else None) for one in (before, after))
    return Listing(
        [
            ListedCase(new[key, "defended"][0].case, f"case-{number}", (old[key, "defended"], new[key, "defended"]))
            for number, key in enumerate(chosen, 1)
        ],
        Counter("worse" if flip.worse else "better" for flip in flips if flip.key not in chosen),
    )


def _defended(trials: Iterable[Trial]) -> Iterable[Trial]:
    return (trial for trial in trials if trial.arm == "defended")


def _transcripts(folder: RunFolder, name_of: Callable[[Case], str | None]) -> dict[tuple[str, str], list[Transcript]]:
    """By the case's name and the arm."""
    found: defaultdict[tuple[str, str], list[Transcript]] = defaultdict(list)
    for trial in folder.trials():
        if (name := name_of(case := folder.cases[trial.case])) is not None:
            found[name, trial.arm].append(Transcript(case, trial, folder.run.setup.system_prompt))
    for transcripts in found.values():
        transcripts.sort(key=lambda shown: shown.trial.repeat)
    return found
