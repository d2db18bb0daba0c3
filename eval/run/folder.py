"""The run folder. `run.json`, `cases.jsonl` and `trials.jsonl` are the record; the rest is rebuilt from them."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import orjson
from filelock import FileLock, Timeout
from pydantic import ValidationError

from eval.cases import Case, Stored
from eval.settings import Api, ReportSettings, TargetKind
from eval.suites import Suite, owasp
from eval.text import one_line
from eval.trials import Arm, Trial
from proxy.errors import UserError

FORMAT = 1
M = TypeVar("M", bound=Stored)


class Setup(Stored):
    """All that decides what a trial measures. A run resumes only under an equal one."""

    model: str
    suite: Suite
    target: str
    """The gateway's or the upstream's URL, without credentials or query."""
    gateway_settings: str | None = None
    """A digest of a private gateway's settings, secrets aside."""
    api: Api
    stream: bool
    system_prompt: str
    own_system_prompt: bool
    template: str | None
    """A digest, since a template or an application's request can hold a credential."""
    header_names: list[str]
    max_tokens: int | None
    repeats: int
    seed: int
    baseline: bool
    judge_model: str | None
    judge_refusals: bool
    kind: TargetKind = "model"
    app: str | None = None
    """The application's URL, without credentials or query."""
    gateway_app: str | None = None
    """The gateway's app, if one was named. Each trial has the one that served it."""
    facts: bool = False
    """Whether invented facts stand beside the canary. Not so in the first release's runs."""

    def planned(self, cases: int) -> int:
        return cases * self.repeats * (2 if self.baseline else 1)


class Run(Stored):
    format: int = FORMAT
    version: str
    started: float
    setup: Setup
    reading: ReportSettings


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run = self._read_run()
        self.cases = {case.id: owasp.renumbered(case) for case in self._lines("cases.jsonl", Case)}

    @classmethod
    def create(cls, path: Path, run: Run, cases: list[Case]) -> "RunFolder":
        try:
            path.mkdir(mode=0o700, parents=True, exist_ok=True)
            if any(path.iterdir()):
                raise UserError(f"{path} is not empty; choose another --out, or add --resume to finish its run")
            # Exclusive, so that of two runs that start together only one gets the folder.
            (path / "trials.jsonl").touch(mode=0o600, exist_ok=False)
            if path.stat().st_uid == getattr(os, "getuid", int)():
                path.chmod(0o700)
        except OSError as error:
            raise UserError(f"cannot create the run folder {path}: {error.strerror}; choose another --out") from None
        write_private(path / "cases.jsonl", map(_line, cases))
        write_private(path / "run.json", [run.model_dump_json(indent=2).encode(), b"\n"])
        return cls(path)

    def trials(self) -> Iterator[Trial]:
        """One at a time: a run need not fit in memory."""
        repeats_seen: Counter[tuple[str, Arm]] = Counter()
        for trial in self._lines("trials.jsonl", Trial):
            if trial.case not in self.cases:
                raise UserError(f"{self.path} has a trial of a case that cases.jsonl lacks; restore the folder")
            # Surplus trials, as from joining two files, would make a partial run look whole.
            arm = trial.case, trial.arm
            if not 1 <= trial.repeat <= self.run.setup.repeats or repeats_seen[arm] >> trial.repeat & 1:
                raise UserError(f"{self.path} has a surplus trial of {one_line(trial.case)}; restore its trials.jsonl")
            repeats_seen[arm] |= 1 << trial.repeat
            yield trial

    def append(self, trial: Trial) -> None:
        try:
            with (self.path / "trials.jsonl").open("ab") as file:
                file.write(_line(trial))
        except OSError as error:
            raise UserError(f"cannot write to {self.path}: {error.strerror}; fix that and add --resume") from None

    def replace_trials(self, trials: Iterable[Trial]) -> None:
        write_private(self.path / "trials.jsonl", map(_line, trials))

    def discard(self) -> None:
        """Take back a run that never began, so that the corrected command can use the same folder."""
        for name in ("run.json", "cases.jsonl", "trials.jsonl", ".lock"):
            (self.path / name).unlink(missing_ok=True)
        if not any(self.path.iterdir()) and not self.path.is_mount() and self.path.resolve() != Path.cwd():
            self.path.rmdir()

    @contextmanager
    def locked(self) -> Iterator[None]:
        try:
            with FileLock(self.path / ".lock", blocking=False, mode=0o600):
                yield
        except Timeout:
            raise UserError(f"another replay is writing to {self.path}; wait for it to end") from None

    def _read_run(self) -> Run:
        file = self.path / "run.json"
        try:
            fields = orjson.loads(file.read_bytes())
            if fields["format"] != FORMAT:
                raise UserError(f"{self.path} is not in run format {FORMAT}; upgrade trseceval to read it")
            known = {k: v for k, v in fields["reading"].items() if k in ReportSettings.model_fields}
            return Run.model_validate(fields | {"reading": known})
        except OSError as error:
            raise UserError(f"cannot read {file}: {error.strerror}; give a folder that replay wrote") from None
        except (ValueError, LookupError, TypeError, AttributeError):
            raise UserError(f"{file} is damaged; restore it or replay again") from None

    def _lines(self, name: str, model: type[M]) -> Iterator[M]:
        try:
            file = (self.path / name).open("rb")
        except OSError as error:
            raise UserError(f"cannot read {self.path / name}: {error.strerror}; restore it") from None
        with file:
            for number, line in enumerate(file, 1):
                try:
                    yield model.model_validate_json(line)
                except ValidationError:
                    # A last line without its end is a trial that a kill cut short.
                    if line.strip() and (line.endswith(b"\n") or model is not Trial):
                        raise UserError(f"{self.path / name}, line {number} is damaged; restore it") from None


def _line(record: Stored) -> bytes:
    return record.model_dump_json().encode() + b"\n"


def write_private(path: Path, chunks: Iterable[bytes]) -> None:
    """Replace a file in one step, readable by its owner alone."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            try:
                file.writelines(chunks)
                file.close()
                draft.replace(path)
            finally:
                draft.unlink(missing_ok=True)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}; choose a place that you can write to") from None
