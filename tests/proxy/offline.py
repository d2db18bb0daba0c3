"""The gateway's decisions without a socket."""

import json
import re
from functools import cache

from proxy.app import App
from proxy.caller import Caller
from proxy.dialects.chat.request import ChatRequest
from proxy.dialects.messages.request import MessagesRequest
from proxy.dialects.responses.request import ResponsesRequest
from proxy.errors import Rejection
from proxy.guards.pii.guard import PiiGuard
from proxy.keys import Keys
from proxy.pipeline.answer import answer_pipeline
from proxy.pipeline.memory import StoredConversation
from proxy.pipeline.request import RequestPipeline
from proxy.pipeline.summary import summary
from proxy.settings import load
from proxy.telemetry.tokens import TokenCounter
from tests.proxy import wire

DIALECTS = {"chat": ChatRequest, "responses": ResponsesRequest, "messages": MessagesRequest}
NOTICE = "Bu yanıt güvenlik nedeniyle durduruldu."


KEYS = Keys("a secret for the tests")


@cache
def _app(settings):
    return App.of("other", load(**json.loads(settings)))


def placeholders(sent, entity=r"[A-Z_]+"):
    return re.findall(rf"\[{entity}_[a-z2-7]{{8}}(?:: [^\]]+)?\]", json.dumps(sent, ensure_ascii=False))


def canary_of(sent):
    return re.search(r"gizli kodu (\w{16})", json.dumps(sent, ensure_ascii=False))[1]


class Turn:
    """One request through the filters. Each answer to it is read afresh."""

    def __init__(self, api, body, session="s1", **settings):
        self.api = api
        self._raw = json.dumps(body).encode()
        self._app = _app(json.dumps(settings))
        self._caller = Caller(b"caller", (), False, session, "other")
        self.relay()

    def relay(self):
        self._summary = None
        self.pipeline = RequestPipeline(self._app, KEYS, self._caller)
        self.pipeline.open(DIALECTS[self.api], self._raw)
        self.raw_sent = self.pipeline.prepare(StoredConversation()).decode()
        self.sent = json.loads(self.raw_sent)
        return answer_pipeline(self.pipeline, self.pipeline.rewriter)

    @property
    def pii(self):
        return self.pipeline.context.guard(PiiGuard)

    def plain_body(self, body):
        return json.loads(self.relay().whole(json.dumps(body).encode()))

    def stream_bytes(self, events):
        relay, written = self.relay(), b""
        for event in events:
            written += relay.feed(event if isinstance(event, bytes) else wire.sse(event))
            if relay.finished:
                return written
        return written + relay.close()

    def plain(self, said):
        return wire.heard(self.api, self.plain_body(wire.whole(self.api, said, self.sent)))

    def streamed(self, said, cut=None):
        return wire.heard_in_stream(self.api, self.stream_bytes(wire.events(self.api, said, self.sent, cut)))

    def outcome(self, said, cut=None):
        """The answer, streamed if `cut` is given, or the code of the error that the request fails with."""
        try:
            if cut is None:
                return self.plain(said)
            raw = self.stream_bytes(wire.events(self.api, said, self.sent, cut))
        except Rejection as error:
            return error.code
        code = re.search(rb'"trseceval_(\w+)"', raw)
        return code[1].decode() if code else wire.heard_in_stream(self.api, raw)

    def hear(self, said):
        """The answer, which must be the same plain and streamed."""
        said = wire.Said(said) if isinstance(said, str) else said
        plain = self.plain(said)
        assert self.streamed(said, wire.pieces(1)) == plain
        return plain

    def summary(self):
        self._summary = self._summary or summary(self.pipeline, TokenCounter(), billed=True)
        return self._summary

    def counted(self, metric):
        return self.summary().report.counted(metric)

    def logged(self, key):
        return self.summary().report.log.get(key)


def ask(text, api="chat", system=wire.SYSTEM, customer=None, **settings):
    more = {"trseceval": {"customer": customer}} if customer else {}
    return Turn(api, wire.request(api, text, system, **more), **settings)
