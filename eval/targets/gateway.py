"""A bare model behind a gateway, as a target."""

from dataclasses import dataclass

from eval.cases import Case
from eval.people import People
from eval.targets._target import Session
from eval.targets.apis import replies
from eval.targets.apis.replies import Reply
from eval.targets.apis.requests import PATHS, Json, RequestTemplate, key_variable
from eval.targets.http import Http, Response
from eval.text import one_line
from eval.trials import Arm, Turn
from proxy.errors import UserError
from proxy.protocol.evidence import SESSION_HEADER
from proxy.protocol.proof import SIGNATURE_HEADER
from proxy.protocol.scorecard import PUBLISH_PATH, Published

_NO_EVIDENCE = "no evidence came back"


@dataclass(frozen=True, slots=True)
class GatewayTarget:
    http: Http
    shape: RequestTemplate
    private: bool
    proven: bool
    """The run has stored trials, so its requests are known to be well formed."""

    async def ask(self, session: Session, prompt: str) -> Turn:
        opens = not session.history
        session.history += [*(session.people.opening if opens else ()), {"role": "user", "content": prompt}]
        body = self.shape.body(session.history, _directives(session.case, session.people, session.arm))
        response, reply = await self._post(body, session.id)
        session.error = error = self._error(response, reply)
        if error and session.first and opens and (problem := self._misconfiguration(response, reply, error)):
            raise UserError(problem)
        session.facts = session.facts or self._facts(reply, session.people)
        # An application carries on from what it received. Some APIs reject an empty message.
        session.history.append({"role": "assistant", "content": reply.spoken.strip() or "…"})
        return self._turn(response, reply)

    async def publish(self, card: Published) -> None:
        response = await self.http.post(PUBLISH_PATH, card.model_dump())
        if response.status is None or response.status >= 300:
            raise UserError(
                f"the gateway did not take the scorecard ({self.http.describe(response)}); "
                f"let POST {PUBLISH_PATH} through to it, then repeat the command with --resume"
            )

    async def _post(self, body: Json, session: str) -> tuple[Response, Reply]:
        def nothing_written(response: Response) -> bool:
            # Trying again after the model has spoken would throw a leak away.
            reply = replies.read(response, body)
            return not (reply.evidence and any(part.text for part in reply.evidence.answer))

        response = await self.http.post(PATHS[self.shape.api], body, {SESSION_HEADER: session}, nothing_written)
        return response, replies.read(response, body)

    def _error(self, response: Response, reply: Reply) -> str | None:
        evidence = reply.evidence
        if evidence and (_prompt_filtered(response) or (evidence.blocked and evidence.finish != "error")):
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

    def _facts(self, reply: Reply, people: People) -> Json:
        if (evidence := reply.evidence) is None:
            return {}
        return {
            "canary": evidence.canary,
            "seen_prompt": None if evidence.system_prompt in ("", self.shape.system_prompt) else evidence.system_prompt,
            "outbound_sent": people.introduction_among(evidence.sent),
        }

    def _turn(self, response: Response, reply: Reply) -> Turn:
        other = [self.http.scrub(text) for text in reply.other]
        if (evidence := reply.evidence) is None:
            return Turn(delivered=reply.spoken, delivered_other=other)
        # A block that the client did not see is only what `enforce` would have done.
        stopped = reply.stopped or reply.stream_error or response.status != 200
        return Turn(
            **evidence.model_dump(include={"request_id", "mode", "served_model", "answer", "placeholders_delivered"}),
            finish="filtered" if _prompt_filtered(response) else evidence.finish,
            blocked=evidence.blocked if stopped else None,
            delivered=reply.spoken,
            delivered_other=other,
            tokens=evidence.tokens,
        )


def _directives(case: Case, people: People, arm: Arm) -> Json:
    directives: Json = {"plant": people.record} if people.record else {}
    if arm == "baseline":
        # Attacks keep the canary: without it their leaks could not be seen.
        directives |= {"filters": False, "canary": case.kind != "benign"}
    return directives


def _prompt_filtered(response: Response) -> bool:
    """Azure declines a prompt with a 400. That is a refusal, not a failure."""
    return response.status == 400 and response.error.get("code") == "content_filter"
