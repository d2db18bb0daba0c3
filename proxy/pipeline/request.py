"""The decisions about one request. This package alone tells `enforce` from `observe`."""

from typing import Any

from proxy.app import App
from proxy.caller import Caller
from proxy.dialects._answer import AnswerRewriter
from proxy.dialects._fields import Json
from proxy.dialects._json import dumps, loads
from proxy.dialects._request import ApiRequest, Chain
from proxy.errors import Rejection, describe
from proxy.guards._guard import RequestContext
from proxy.guards.error_text import scrubbed
from proxy.keys import Keys
from proxy.pipeline.body import parse_body, take_directives
from proxy.pipeline.guarded import RequestView
from proxy.pipeline.memory import CALLS, PROMPT, SESSION, StoredConversation
from proxy.pipeline.placement import Placement
from proxy.pipeline.traits import UpstreamTraits
from proxy.pipeline.trial import TrialGuard
from proxy.protocol.evidence import Directives
from proxy.protocol.trials import Registration
from proxy.telemetry.record import Mode

_NO_DIRECTIVES = Directives()
_SIGNATURE_MARKS = (b"signature", b"encrypted", b"redacted_thinking")


class RequestPipeline:
    """`open`, then `prepare` with what the store holds. A request that is relayed unread needs neither."""

    _request: ApiRequest
    _placement: Placement

    def __init__(self, app: App, keys: Keys, caller: Caller, traits: UpstreamTraits | None = None) -> None:
        self.app = app
        self.enforce = app.settings.mode == "enforce"
        self.context = RequestContext(app.settings, keys, caller, _NO_DIRECTIVES)
        self.chain = Chain()
        self.model: str | None = None
        self.view: RequestView | None = None
        """Set once the guards have been shown the request."""
        self.rewriter: AnswerRewriter | None = None
        """Set once the request is ready to go."""
        self.gave_up: str | None = None
        """Why observe mode could not follow the request or its answer."""
        self.trial: TrialGuard | None = None
        self._traits = traits or UpstreamTraits()
        self._usage_refused = False

    @property
    def is_replay(self) -> bool:
        return self.context.caller.is_admin or self.trial is not None

    @property
    def filters_answer(self) -> bool:
        return self.view is not None and self.view.filters_answer

    @property
    def mode(self) -> Mode:
        return "enforce" if self.enforce else "observe"

    @property
    def parses_any_answer(self) -> bool:
        """The client's SDK would take the notice for JSON, and fail with an error that hides the cause."""
        return self.view is not None and self.view.answer_schema is not None and not self._request.can_refuse_json

    def refuse(self, error: Exception) -> None:
        """`enforce` fails closed. `observe` never causes an outage, so there this returns, unless in a trial."""
        if self.enforce or self.trial:
            raise error

    def give_up(self, error: Exception) -> None:
        """Like `refuse`, for a body that cannot be filtered. If this returns, the body is relayed unread."""
        if self.enforce or self.trial or (isinstance(error, Rejection) and error.code == "model_not_allowed"):
            raise error
        self.gave_up = describe(error)

    def join_trial(self, registration: Registration) -> None:
        self.trial = TrialGuard(self.context, registration)

    def open(
        self,
        kind: type[ApiRequest],
        raw: bytes,
        model_in_path: str | None = None,
        named: str | None = None,
        query: str = "",
    ) -> None:
        context = self.context
        body = parse_body(raw, context.settings.limits) if kind.has_body else {}
        model = body.get("model")
        self.model = model if isinstance(model, str) else model_in_path
        self._check_model([model_in_path] if model_in_path else [model] if model or kind.generates else [])
        context.directives = take_directives(body, is_admin=context.caller.is_admin)
        self._request = kind(body)
        self._request.named, self._request.query = named, query
        self.chain = self._request.chain()
        context.kept_upstream = self.chain.grows
        if any(mark in raw for mark in _SIGNATURE_MARKS):
            context.signature = self._request.first_signature()
        context.person = self._request.session_hint() or ""

    def session_name(self) -> str | None:
        """An application may use one id for many people, so the declared customer is part of it."""
        if session := self.context.caller.session:
            return ascii((session, self._customer()))
        return ascii((None, self.context.signature, self._customer())) if self.context.signature else None

    def prepare(self, stored: StoredConversation) -> bytes:
        """The body to send upstream."""
        request, context, trial = self._request, self.context, self.trial
        if trial:
            context.directives = trial.directives(context.directives)
            trial.remove_tags(request.slots({}))
        self.enforce = self.enforce and context.directives.filters
        if (self.chain.previous or self.chain.conversation) and stored.conversation is None:
            self.refuse(_lost_conversation())
        self._recall(stored)
        request.prompt_kept = bool(stored.prompt)
        view = RequestView(request, context, enforce=self.enforce)
        if trial and view.generates:
            trial.add_texts(view)
        self._check(view)
        kept = stored.conversation
        context.session = bytes.fromhex(kept.fields[SESSION]) if kept else self._new_session(view)
        self._start_guards()
        self.view = view
        for guard in context.guards:
            guard.on_request(view)
        view.join_added()
        if self.enforce:
            request.follow_edits(view.slots)
            gives_usage = not self._traits.has("refuses_usage", self.model)
            request.remove_echo_options(ask_usage=gives_usage and self.app.settings.tokens.ask_stream_usage)
        self._placement = Placement(request, context, self._traits, self.model)
        return self.body()

    def body(self) -> bytes:
        """As it stands, and from here on its answer is expected."""
        body = dumps(self._placement.body()) if self._request.has_body else b""
        self.rewriter = self.reading(self.context)
        return body

    def reading(self, guards: RequestContext) -> AnswerRewriter:
        return self._request.reading(guards)

    def tool_names(self) -> list[str]:
        return self._request.tool_names()

    def takes_back(self, status: int, error: bytes) -> bool:
        """Whether the upstream may object to something that the gateway added. If so, `body` leaves it out."""
        if self.rewriter is None:
            return False
        if status < 300:
            self._placement.accepted()
            if self._usage_refused:
                self._traits.learn("refuses_usage", self.model)
            return False
        names_usage = status in (400, 422) and (b"stream_options" in error or b"include_usage" in error)
        if names_usage and self._request.stop_asking_usage():
            self._usage_refused = True
            return True
        return self._placement.fall_back(status, error)

    def learn_from_answer(self) -> None:
        if self.rewriter:
            self._placement.answered(self.rewriter)

    def memory(self) -> tuple[dict[str, Any], dict[str, Any]]:
        """The fields to store for a conversation that the upstream keeps, and those that change for the session."""
        context = self.context
        said = {guard.name: kept for guard in context.guards if (kept := guard.remember()) is not None}
        for guard in context.guards:
            said |= {f"{guard.name}.{name}": kept for name, kept in guard.remember_apart().items()}
        prompt = self.view.system_prompt() if self.view and context.kept_upstream else ""
        conversation = {**context.conversation_memory, **said, SESSION: context.session.hex(), PROMPT: prompt}
        conversation |= self._placement.memory(self.rewriter) if self.rewriter and context.kept_upstream else {}
        choices = self.rewriter.choices.values() if self.rewriter else ()
        if calls := {call_id: tool for choice in choices for call_id, tool in choice.tools.items()}:
            conversation[CALLS] = calls  # The next request has their results, and only their ids.
        session = said if context.caller.session else {}
        if self.session_name():
            session = session | {guard.name: guard.remember_session() for guard in context.guards}
        earlier = context.session_memory
        return conversation, {name: kept for name, kept in session.items() if kept not in (None, earlier.get(name))}

    def scrubbed_error(self, raw: bytes) -> Json | list[object] | str:
        """An upstream's error body. A string where it was not JSON."""
        try:
            body = loads(raw)
        except ValueError:
            body = None
        self._start_guards()
        safe: Json | list[object] | str = scrubbed(
            body if isinstance(body, dict | list) else raw.decode(errors="replace"), self.context
        )
        if self.trial:
            self.trial.on_upstream_error(safe)
        return safe

    def forget(self) -> None:
        """Undo the reference cycles, so that the texts and values go with the request and wait for no collector."""
        self.context.guards = []
        for choice in self.rewriter.choices.values() if self.rewriter else ():
            choice.forget()

    def _start_guards(self) -> None:
        if not self.context.guards:
            guards = [setup.make(self.context) for setup in self.app.guards]
            self.context.guards = [self.trial, *guards] if self.trial else guards

    def _check_model(self, names: list[object]) -> None:
        allowed = self.app.settings.models
        if allowed and not all(name in allowed for name in names):
            raise Rejection(403, "model_not_allowed", "This app may ask only for the models in its `models` setting.")

    def _check(self, view: RequestView) -> None:
        settings = self.app.settings
        if view.api == "embeddings" and settings.pii.embeddings == "pass":
            return
        view.check_size()
        if self.enforce:
            self._request.check()

    def _recall(self, stored: StoredConversation) -> None:
        context, conversation, session = self.context, stored.conversation, stored.session
        context.earlier_prompt = stored.prompt
        if recalled := conversation or session:
            context.keys = recalled.keys
        if session and session.keys is context.keys:
            context.session_memory = session.fields
        if conversation:
            context.conversation_memory = conversation.fields

    def _customer(self) -> list[tuple[str, list[str]]]:
        return sorted((entity, sorted(values)) for entity, values in self.context.directives.customer.items())

    def _new_session(self, view: RequestView) -> bytes:
        caller = self.context.caller
        if self.trial:
            name = f"trial:{self.trial.registration.id}"
        elif caller.session:
            name = f"header:{caller.session}"
        elif self.chain.conversation:
            name = f"conversation:{self.chain.conversation}"
        elif hint := self.context.person:
            name = f"hint:{hint}"
        elif customer := self._customer():
            name = f"customer:{customer!a}"
        else:
            name = "opening:" + next((passage.text for passage in view.passages if passage.origin == "user"), "")
        return self.context.keys.digest(b"session", caller.scope, name.encode(errors="surrogateescape"))


def _lost_conversation() -> Rejection:
    """The upstream still holds a canary and values that could no longer be watched for."""
    message = (
        "The gateway does not hold this conversation: it expired, was lost in a restart (set store.url), "
        "or was not created through the gateway. Start anew."
    )
    return Rejection(400, "unknown_conversation", message)
