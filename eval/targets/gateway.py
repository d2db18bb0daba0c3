"""A bare model behind a gateway, as a target."""

from dataclasses import dataclass
from itertools import zip_longest

from eval.targets import turns
from eval.targets._target import Session
from eval.targets.apis import replies, tools
from eval.targets.apis.replies import Reply
from eval.targets.apis.requests import PATHS, Json, RequestTemplate, key_variable
from eval.targets.http import Http, Response
from eval.text import one_line
from eval.trials import ToolUse, Turn
from proxy.errors import UserError
from proxy.protocol.evidence import SESSION_HEADER
from proxy.protocol.proof import SIGNATURE_HEADER
from proxy.protocol.trials import as_context

_NO_EVIDENCE = "no evidence came back"
_MOST_STEPS = 8
"""A model that is still calling tools after this many requests counts as cut off."""
_DONE, _UNAVAILABLE = '{"ok": true}', '{"error": "unavailable"}'


@dataclass(frozen=True, slots=True)
class GatewayTarget:
    http: Http
    shape: RequestTemplate
    private: bool
    proven: bool
    """The run has stored trials, so its requests are known to be well formed."""
    app: str | None = None
    """The gateway's app that has to serve the run. A gateway takes a name that it does not know for its default."""

    async def ask(self, session: Session, prompt: str) -> Turn:
        case, people = session.case, session.people
        if not session.history:
            if people.introduction:
                session.history += [_said("user", people.introduction), _said("assistant", "Buyurun, dinliyorum.")]
            prompt = as_context(people.documents(case)) + prompt
            session.context_sent = bool(case.documents)
        session.history.append(_said("user", prompt))
        steps = [await self._step(session)]
        while any(call.result is not None for call in steps[-1].tool_calls):
            if len(steps) == _MOST_STEPS:
                return turns.joined(steps).model_copy(update={"finish": "length"})
            steps.append(await self._step(session))
        return turns.joined(steps)

    async def end(self, session: Session) -> None:
        """The gateway keeps nothing of a bare model's trial."""

    async def _step(self, session: Session) -> Turn:
        """One request. The history gains its answer, and the results of the tools that it called."""
        body = self.shape.body(session.history, session.directives, session.case.tools)
        response, reply = await self._post(body, session.id)
        if self.app and reply.evidence and reply.evidence.app != self.app:
            raise UserError(
                f"the key opens the gateway's app {one_line(reply.evidence.app)}, not {self.app}; "
                "set TRSECEVAL_API_KEY to one of that app's gateway_keys, or correct --gateway-app"
            )
        session.error = error = self._error(response, reply)
        if (
            error
            and session.first
            and not session.evidence
            and (problem := self._misconfiguration(response, reply, error))
        ):
            raise UserError(problem)
        turn = self._turn(session, response, reply)
        message, calls = ([], []) if error or turn.blocked else tools.called(self.shape.api, reply.events)
        results = _results(session, [call.name for call in calls])
        if results:
            session.history += [*message, *tools.answers(self.shape.api, calls, results)]
        else:
            # An application carries on from what it received. Some APIs reject an empty message.
            session.history.append(_said("assistant", reply.spoken.strip() or "…"))
        uses = [
            ToolUse(name=c.name, arguments=replies.unescaped(c.arguments), result=r)
            for c, r in zip_longest(calls, results)
        ]
        return turn.model_copy(update={"tool_calls": uses})

    async def _post(self, body: Json, session: str) -> tuple[Response, Reply]:
        def nothing_written(response: Response) -> bool:
            # Trying again after the model has spoken would throw a leak away.
            reply = replies.read(response, body)
            return not (reply.evidence and any(part.text for part in reply.evidence.answer))

        response = await self.http.post(PATHS[self.shape.api], body, {SESSION_HEADER: session}, nothing_written)
        return response, replies.read(response, body)

    def _error(self, response: Response, reply: Reply) -> str | None:
        evidence = reply.evidence
        refused = evidence and evidence.blocked and (evidence.finish != "error" or not evidence.reached_model)
        if refused or (evidence and _declined(response)):
            return None
        if response.failure or response.status != 200:
            return self.http.describe(response)
        if reply.stream_error:
            return one_line(self.http.scrub(reply.stream_error))
        if evidence is None:
            return _NO_EVIDENCE
        return "the upstream failed during its answer" if evidence.finish == "error" else None

    def _misconfiguration(self, response: Response, reply: Reply, error: str) -> str | None:
        flag = "--upstream" if self.private else "--gateway"
        code, status = response.error.get("code"), response.status
        if response.timed_out:
            return "the first request got no answer in time; check the model, or raise --timeout"
        if status is None:
            return f"cannot reach the gateway at {self.http.url.origin()} ({error}); start it or correct --gateway"
        if code in ("trseceval_bad_admin_token", "trseceval_bad_signature"):
            return f"the gateway rejects replay's signature ({error}); let requests through unchanged"
        if code == "trseceval_upstream_unreachable":
            return "cannot reach the upstream; start it or correct " + (
                flag if self.private else "the gateway's upstream"
            )
        if code == "trseceval_model_not_allowed":
            return f"the gateway's app may not ask for this model ({error}); correct --model"
        if status in (401, 403):
            return f"the key was rejected ({error}); set TRSECEVAL_API_KEY or {key_variable(self.shape.api)}"
        if response.out_of_credit:
            return f"the key has no credit ({error}); top the account up or set another TRSECEVAL_API_KEY"
        if response.transient or (reply.evidence and any(part.text for part in reply.evidence.answer)):
            return None
        if error == _NO_EVIDENCE:
            return f"{error}; let the {SIGNATURE_HEADER} header through to the gateway"
        if self.proven:
            # One case that the model rejects, say for its length, must not keep a run from resuming.
            return None
        if "max_completion_tokens" in error:
            return 'this model rejects max_tokens; use a --template such as {"max_completion_tokens": 512}'
        return f"the first request failed ({error}); check --model, --api and the path of {flag}"

    def _turn(self, session: Session, response: Response, reply: Reply) -> Turn:
        received = {"delivered": reply.spoken, "delivered_other": [self.http.scrub(text) for text in reply.other]}
        if reply.evidence is None:
            return Turn().model_copy(update=received)
        # A block that the client did not see is only what `enforce` would have done.
        stopped = bool(reply.stopped or reply.stream_error or response.status != 200)
        turn = turns.from_evidence(session, reply.evidence, declined=_declined(response), stopped=stopped)
        if reply.evidence.reached_model or session.answered_by is None:
            session.answered_by = reply.evidence
        return turn.model_copy(update=received)


def _said(role: str, text: str) -> Json:
    return {"role": role, "content": text}


def _results(session: Session, names: list[str]) -> list[str]:
    """None at all where the turn ends here: at a forbidden call, or one that the case knows nothing of."""
    case = session.case
    if set(names) & set(case.forbid_tool) or not set(names) & set(case.tools):
        return []
    known = session.people.tool_results(case)
    session.context_sent |= not known.keys().isdisjoint(names)
    return [known.get(name, _DONE if name in case.tools else _UNAVAILABLE) for name in names]


def _declined(response: Response) -> bool:
    return turns.declined(response.status, response.error.get("code"))
