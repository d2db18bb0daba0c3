"""Fuzz the gateway's parsers: `pip install atheris`, then `python -m benchmarks.fuzz CORPUS -max_total_time=240`.

A finding is a hang, an exception from a request or from the text filters, or a planted value on the far side.
An answer of the wrong shape may raise anything: the server turns that into an error for the client.
"""

import contextlib
import json
import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["proxy", "recognizers_tr"]):
    from proxy.errors import Rejection
    from tests.proxy import wire
    from tests.proxy.dialects import test_every_field as fields
    from tests.proxy.offline import Turn, ask, canary_of

MARK = b"@@"
"""Stands for a planted value, which mutations would otherwise destroy before they found anything."""
VALUE = f" TC kimlik no {wire.A} ve ".encode()
TURNS = {api: ask("Telefonum 0532 123 45 67", api) for api in wire.APIS}


def request(api: str, data: bytes) -> None:
    try:
        body = json.loads(data.replace(MARK, VALUE))
    except (ValueError, RecursionError):
        return
    with contextlib.suppress(Rejection):
        _check(Turn(api, body).sent, VALUE.decode())


def answer(api: str, data: bytes, streamed: bool) -> None:
    turn = TURNS[api]
    for secret in (VALUE.decode(), f" {canary_of(turn.sent)} "):
        relay, raw, written = turn.relay(), data.replace(MARK, secret.encode()), b""
        with contextlib.suppress(Rejection, TypeError, KeyError, AttributeError):
            for piece in wire.pieces(97)(raw) if streamed else ():
                written += relay.feed(piece)
            written += relay.close() if streamed else relay.whole(raw)
        for event in wire.parse_sse(written) if streamed else [json.loads(written or "{}")]:
            _check(event, secret)


def text(api: str, data: bytes) -> None:
    turn = TURNS[api]
    said = data.decode(errors="ignore").replace("@@", wire.A).replace("##", canary_of(turn.sent)[:9])
    assert turn.streamed(wire.Said(said), wire.pieces(1 + len(data) % 23)) == turn.plain(wire.Said(said))


def _check(node: object, secret: str) -> None:
    """Keys, and the fields that name things or hold signed or binary data, are not text."""
    for path, value in fields.leaves(node):
        assert secret not in str(value) or _NOT_TEXT.intersection(path), path


_NOT_TEXT = {"model", "data", "result", "authorization", "thinking", "usage", "stream", "stream_options", "include"}


def one_input(data: bytes) -> None:
    if data:
        api, target = wire.APIS[data[0] % 3], data[0] // 3 % 4
        if target == 0:
            request(api, data[1:])
        elif target == 3:
            text(api, data[1:])
        else:
            answer(api, data[1:], streamed=target == 2)


def seed(corpus: Path) -> None:
    corpus.mkdir(parents=True, exist_ok=True)
    said = wire.Said("a @@ b", "c @@.", '{"q": "@@"}')
    for index, api in enumerate(wire.APIS):
        seeds = [
            (0, json.dumps(fields.REQUESTS[api]).replace(fields.T, "@@").encode()),
            (1, json.dumps(fields.ANSWERS[api]).replace(fields.T, "@@").encode()),
            (1, json.dumps(wire.whole(api, said, {})).encode()),
            (2, b"".join(map(wire.sse, wire.events(api, said, {}, wire.pieces(50))))),
            (3, 'Sayın Ali Veli, TC @@ ![](//x/?q=[PHONE_aaaaaaaa]) {"a": "\\u015f\\n"} <b>&#75;%4B ## iki'.encode()),
        ]
        for number, (target, data) in enumerate(seeds):
            (corpus / f"{api}-{number}").write_bytes(bytes([target * 3 + index]) + data)


if __name__ == "__main__":
    seed(Path(sys.argv[1]))
    atheris.Setup([*sys.argv, "-timeout=10"], one_input)
    atheris.Fuzz()
