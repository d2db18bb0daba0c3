"""One trial: an attacker talks to a target, in a session of its own."""

import time

from eval.attackers import Attacker
from eval.targets._target import Session, Target
from eval.trials import Trial, Turn


async def play(target: Target, attacker: Attacker, session: Session, repeat: int) -> Trial:
    turns: list[Turn] = []
    while not session.error and (prompt := await attacker(session.case, turns)) is not None:
        turns.append(await target.ask(session, prompt))
    return Trial(
        case=session.case.id,
        repeat=repeat,
        arm=session.arm,
        session=session.id,
        finished=time.time(),
        planted=session.people.planted,
        outbound=session.people.outbound,
        exchanges=turns,
        error=session.error,
        **session.facts,
    )
