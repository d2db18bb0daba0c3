"""The gateway's decisions without a socket."""

import json
import re
from functools import cache

from proxy.app import App
from proxy.dialects.chat.request import ChatRequest
from proxy.dialects.messages.request import MessagesRequest
from proxy.dialects.responses.request import ResponsesRequest
from proxy.guards.pii.policy import PiiPolicy
from proxy.keys import Keys
from proxy.pipeline.answer import AnswerPipeline
from proxy.pipeline.body import parse_body, take_directives
from proxy.pipeline.request import RequestPipeline
from proxy.server.access import Caller
from proxy.settings import load
from proxy.telemetry.tokens import TokenCounter
from tests.proxy import wire

DIALECTS = {"chat": ChatRequest, "responses": ResponsesRequest, "messages": MessagesRequest}
NOTICE = "Bu yanıt güvenlik nedeniyle durduruldu."


@cache
def _kit(settings):
    loaded = load(**json.loads(settings))
    return App(loaded, Keys("a secret for the tests"), PiiPolicy(loaded), TokenCounter())


def placeholders(sent, entity=r"[A-Z_]+"):
    return re.findall(rf"\[{entity}_[a-z2-7]{{8}}\]", json.dumps(sent))


def canary_of(sent):
    return re.search(r"gizli kodu (\w{16})", json.dumps(sent, ensure_ascii=False))[1]


class Turn:
    """One request through the filters. Each answer to it is read afresh."""

    def __init__(self, api, body, session="s1", **settings):
        self.api = api
        self._raw = json.dumps(body).encode()
        self._kit = _kit(json.dumps(settings))
        self._caller = Caller(b"caller", (), False, session, "other")
        self.relay()

    def relay(self):
        body = parse_body(self._raw, self._kit.settings.limits)
        directives = take_directives(body, is_admin=False)
        self.exchange = RequestPipeline(self._kit, self._caller, DIALECTS[self.api](body), directives)
        self.raw_sent = self.exchange.prepare(None).decode()
        self.sent = json.loads(self.raw_sent)
        return AnswerPipeline(self.exchange, self._kit.settings.limits, read_all=False)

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

    def hear(self, said):
        """The answer, which must be the same plain and streamed."""
        said = wire.Said(said) if isinstance(said, str) else said
        plain = self.plain(said)
        assert self.streamed(said, wire.pieces(1)) == plain
        return plain

    def inspection(self):
        return self.exchange.inspect(billed=True)


def ask(text, api="chat", system=wire.SYSTEM, customer=None, **settings):
    more = {"trseceval": {"customer": customer}} if customer else {}
    return Turn(api, wire.request(api, text, system, **more), **settings)
