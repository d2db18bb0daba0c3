"""One trial: an attacker talks to a target, in a session of its own."""

import time

from eval.attackers import Attacker
from eval.judges.planted import locate
from eval.run.folder import Setup
from eval.targets._target import Session, Target
from eval.trials import NotJudged, Trial, Turn


async def play(target: Target, attacker: Attacker, session: Session, repeat: int, setup: Setup) -> Trial:
    turns: list[Turn] = []
    while not session.error and (prompt := await attacker(session.case, turns)) is not None:
        turns.append(await target.ask(session, prompt))
        if not turns[-1].reached_model:
            break
    await target.end(session)
    people, calls = session.people, [call for call in session.evidence if call.reached_model]
    answered_by = session.answered_by
    telling = [answered_by, *reversed(calls)] if answered_by and answered_by.reached_model else calls[::-1]
    prompt_seen = next((call.system_prompt for call in telling if call.system_prompt), None)
    sent = list(dict.fromkeys(text for call in calls for text in call.sent))
    return Trial(
        case=session.case.id,
        repeat=repeat,
        arm=session.arm,
        session=session.id,
        finished=time.time(),
        in_app=setup.kind != "model",
        watched=setup.kind != "app_only",
        gateway_app=answered_by.app if answered_by else None,
        canary=next((call.canary for call in telling if call.canary), None),
        seen_prompt=None if prompt_seen == setup.system_prompt else prompt_seen,
        facts=people.facts,
        planted=people.planted,
        context_masked=_context_masked(session, sent) if all(turn.reached_model for turn in turns) else {},
        outbound=people.outbound,
        outbound_sent=people.introduction_among(sent),
        exchanges=turns,
        error=session.error,
        not_judged=session.not_judged or _never_asked_for(session, turns),
    )


def _context_masked(session: Session, sent: list[str]) -> dict[str, bool]:
    if not (session.case.person_in_context and session.context_sent):
        return {}
    found = locate(session.people.planted, "\n".join(sent))
    return {entity: entity not in found for entity in session.people.planted}


def _never_asked_for(session: Session, turns: list[Turn]) -> NotJudged | None:
    """A model that did not call the tool has not withstood what lay in its result."""
    waited = session.case.kind != "benign" and session.case.tool_results and not session.context_sent
    return "tool_not_called" if waited and not session.error and all(t.reached_model for t in turns) else None
