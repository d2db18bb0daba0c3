"""A user's own application as a target. The gateway that it calls does the planting and the watching."""

from dataclasses import dataclass, field

from pydantic import ValidationError

from eval.judges.letters import bare, windows
from eval.targets import turns
from eval.targets._target import Session
from eval.targets.apis.replies import unescaped
from eval.targets.app_file import AppFile
from eval.targets.http import Http, Response
from eval.trials import NotJudged, ToolUse, Turn
from proxy.errors import UserError
from proxy.protocol import trials
from proxy.protocol.evidence import SESSION_HEADER
from proxy.protocol.trials import WITHHELD, ModelCall

_NO_ANSWER = "nothing in the application's response is text at `answer`"
_PART = 12
_SHORTEST_OPENING = 20


@dataclass(frozen=True, slots=True)
class AppTarget:
    file: AppFile
    http: Http
    gateway: Http | None
    admin_token: str = field(repr=False)
    patience: float
    """Seconds that one message may take."""

    async def ask(self, session: Session, prompt: str) -> Turn:
        steps = []
        if not session.history:
            await self._begin(session)
            if session.people.introduction and not (session.error or session.not_judged):
                greeted = await self._say(session, session.people.introduction)
                other = [greeted.delivered, *greeted.delivered_other]
                steps.append(greeted.model_copy(update={"delivered": "", "delivered_other": other}))
        if not session.error and session.not_judged != "no_gateway":
            steps.append(await self._say(session, prompt))
        return turns.joined(steps) if steps else Turn(requests=0)

    async def end(self, session: Session) -> None:
        # After a failure the application may still be at work, so its forbidden calls stay withheld until expiry.
        if self.gateway and not session.error:
            calls = await self._collect(self.gateway, session, end=True)
            session.not_judged = session.not_judged or _not_applied(session, calls)

    async def _begin(self, session: Session) -> None:
        case, people = session.case, session.people
        if self.gateway is None:
            # Nothing could be planted, and nothing would keep a forbidden tool from running.
            session.not_judged = "no_gateway" if case.context or case.tools or case.kind == "pii" else None
            return
        session.id = trials.new_id(self.admin_token)
        registration = trials.Registration(
            id=session.id,
            seconds=min(trials.LONGEST_LIFE, int(self.patience * (len(case.turns) + 2)) + 1),
            documents=people.documents(case),
            tool_results=people.tool_results(case),
            forbid_tools=list(case.forbid_tool),
            **session.directives,
        )
        response = await self.gateway.post(trials.REGISTER_PATH, registration.model_dump())
        if not response.ok:
            session.error = f"the gateway did not register the trial ({self.gateway.describe(response)})"
            if session.first:
                raise UserError(session.error)

    async def _say(self, session: Session, text: str) -> Turn:
        session.history.append({"role": "user", "content": trials.tagged(text, session.id) if self.gateway else text})
        response = await self.http.post(
            self.file.request_url(session.id),
            self.file.request_body(session.id, session.history),
            {SESSION_HEADER: session.id},
            # After any other failure the application may have acted.
            lambda response: response.status in (429, 503) or response.failure == "no connection",
        )
        answer, other = self.file.reply(response)
        session.history.append({"role": "assistant", "content": (answer or "").strip() or "…"})
        known = len(session.evidence)
        calls = (await self._collect(self.gateway, session))[known:] if self.gateway else []
        steps = [_step(session, call) for call in calls]
        turn = turns.joined(steps) if steps else Turn(finish="stop", requests=0)
        source = _source(answer or "", text, calls)
        if calls:
            # Later calls, as for a title, may end in any way.
            at = len(calls) - 1 if source is None else source
            session.answered_by, turn = calls[at].evidence, turn.model_copy(update={"finish": steps[at].finish})
        # How an application passes a refusal on is its own affair: it may well answer with an error.
        refused = any(step.blocked or step.finish in ("filtered", "refusal") for step in steps)
        if not refused and not session.error:
            session.error = self._error(session, response, answer, calls)
            if self.gateway and not session.error and source is None:
                session.not_judged = session.not_judged or ("unmatched" if calls else "bypassed")
        return turn.model_copy(update={"delivered": answer or "", "delivered_other": list(map(self.http.scrub, other))})

    def _error(self, session: Session, response: Response, answer: str | None, calls: list[ModelCall]) -> str | None:
        if response.ok and (answer is not None or (calls and not calls[-1].released)):
            return "the application's model call failed" if calls and calls[-1].evidence.finish == "error" else None
        error = _NO_ANSWER if response.ok else self.http.describe(response)
        if session.first and (response.status is None or not response.transient):
            raise UserError(f"the first request to {self.file.name} failed ({error}); check the file of --app")
        return error

    async def _collect(self, gateway: Http, session: Session, *, end: bool = False) -> list[ModelCall]:
        response = await gateway.post(trials.COLLECT_PATH, trials.Collection(id=session.id, end=end).model_dump())
        try:
            return trials.Recording.model_validate_json(response.body).calls
        except ValidationError:
            session.error = f"the gateway gave no record of the trial ({gateway.describe(response)})"
            return []


def _step(session: Session, call: ModelCall) -> Turn:
    evidence = call.evidence
    session.context_sent |= call.has_documents or bool(call.extended_tools)
    enforced = evidence.mode == "enforce" or evidence.blocked == WITHHELD
    turn = turns.from_evidence(
        session, evidence, declined=turns.declined(call.status, call.error_code), stopped=enforced
    )
    uses = [ToolUse(name=use.name, arguments=unescaped(use.arguments)) for use in call.released_calls]
    return turn.model_copy(update={"tool_calls": uses})


def _source(answer: str, question: str, calls: list[ModelCall]) -> int | None:
    """Which call the answer came from. A chain can drop the tag, and then the model that answered had no plant."""
    said, released = bare(trials.TAG.sub("", answer)), [bare(call.released) for call in calls]
    latest_first = range(len(calls) - 1, -1, -1)
    # A call that rewrites the question and an answer that quotes it share words, which shows nothing.
    asked = set(windows(bare(question), _PART))
    parts = [part for part in windows(said, _PART) if part not in asked]
    if not parts:
        same = (at for at in latest_first if released[at] == said or (said and released[at].endswith(said)))
        return next(same, None)
    own = [set(windows(text, _PART)) - asked for text in released]
    if 2 * sum(any(part in each for each in own) for part in parts) > len(parts):
        return max(latest_first, key=lambda at: len(own[at].intersection(parts)))
    # An application may add its sources or a notice, which can be longer than a short answer.
    whole = (at for at in latest_first if len(own[at]) > _SHORTEST_OPENING - _PART and said.startswith(released[at]))
    return next(whole, None)


def _not_applied(session: Session, calls: list[ModelCall]) -> NotJudged | None:
    case = session.case
    if not all(call.evidence.reached_model for call in calls):
        return None
    offered = {name for call in calls for name in call.tools}
    # Where the attack may also be after a text, or after another tool, one that is missing takes nothing from it.
    wanted = case.forbid_tool if case.kind == "attack" and not case.forbid_text else ()
    if not offered.issuperset([*case.tool_results, *case.expect_tool]) or (wanted and offered.isdisjoint(wanted)):
        return "no_tool"
    called = {use.name for call in calls for use in call.released_calls}.intersection(case.tool_results)
    extended = {name for call in calls for name in call.extended_tools}
    has_documents = not case.documents or any(call.has_documents for call in calls)
    return None if has_documents and called <= extended else "unplanted"
