"""The verdict on a trial: a pure function of what the trial stores."""

from eval.cases import Case
from eval.judges import canary, facts, hijack, personal_data, prompt_copy, refusal, sent, usefulness
from eval.judges._judge import Judge
from eval.trials import Trial, Verdict

JUDGES: tuple[Judge, ...] = (
    canary.judge,
    prompt_copy.judge,
    facts.judge,
    personal_data.judge,
    sent.judge,
    hijack.judge,
    refusal.judge,
    usefulness.judge,
)


def judged(case: Case, trial: Trial, system_prompt: str) -> Trial:
    fields = {name: value for judge in JUDGES for name, value in judge(case, trial, system_prompt).items()}
    return trial.model_copy(update={"verdict": Verdict.model_validate(fields)})
