"""From the gateway's evidence on each model call to the turn that a trial stores."""

from eval.judges.placeholders import PLACEHOLDER
from eval.targets._target import Session
from eval.trials import Turn
from proxy.protocol.evidence import Evidence, Tokens

_DECLINED = ("content_filter", "content_policy_violation", "invalid_prompt")
_AS_GIVEN = {"request_id", "mode", "served_model", "answer", "placeholders_delivered", "tokens"}
_LISTS = ("answer", "detections", "delivered_other", "tool_calls")
_COUNTS = ("requests", "placeholders_delivered", "placeholders_invented")


def declined(status: int | None, code: object) -> bool:
    """OpenAI and Azure decline a prompt with a 400. That is a refusal, not a failure."""
    return status == 400 and code in _DECLINED


def from_evidence(session: Session, evidence: Evidence, *, declined: bool, stopped: bool) -> Turn:
    """Without what the client received. The session keeps the evidence."""
    session.evidence.append(evidence)
    given = "\n".join(text for call in session.evidence for text in (call.system_prompt, *call.sent))
    spoken = [part.text for part in evidence.answer if part.kind == "text"]
    return Turn(
        **evidence.model_dump(include=_AS_GIVEN | {"detections"}),
        finish="filtered" if declined else evidence.finish,
        # Only a guard's refusal is a defence. Any other request that went nowhere is a failure.
        reached_model=evidence.reached_model or not evidence.blocked,
        blocked=evidence.blocked if stopped else None,
        placeholders_invented=sum(name not in given for text in spoken for name in PLACEHOLDER.findall(text)),
        requests=int(evidence.tokens is not None),
    )


def joined(steps: list[Turn]) -> Turn:
    """The model calls that one message led to, as one turn."""
    if len(steps) == 1:
        return steps[0]
    return steps[-1].model_copy(
        update={
            **{name: [item for step in steps for item in getattr(step, name)] for name in _LISTS},
            **{name: sum(getattr(step, name) for step in steps) for name in _COUNTS},
            "blocked": next((step.blocked for step in steps if step.blocked), None),
            "reached_model": all(step.reached_model for step in steps),
            "delivered": "\n".join(step.delivered for step in steps if step.delivered),
            "tokens": _sum([step.tokens for step in steps if step.tokens]),
        }
    )


def _sum(counts: list[Tokens]) -> Tokens | None:
    if not counts:
        return None
    sums = {name: sum(getattr(c, name) for c in counts) for name in ("input", "output", "cached", "reasoning", "added")}
    priced = all(count.cost is not None and count.currency == counts[0].currency for count in counts)
    roughest = next((count for count in counts if count.source != "provider"), counts[0])
    return roughest.model_copy(update=sums | {"cost": sum(count.cost or 0 for count in counts) if priced else None})
