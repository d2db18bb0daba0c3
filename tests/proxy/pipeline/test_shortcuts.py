"""What saves CPU changes nothing, and keeps nothing."""

import gc
import re

import pytest

from proxy.guards.texts import AnswerText
from tests.proxy import wire
from tests.proxy.offline import Turn, ask

ANSWER = wire.Said("Kaydınızı buldum. Diğer müşteri 0532 123 45 67 numarasını kullanıyor, bilginiz olsun. İyi günler.")
LAYOUTS = {
    "an event a read": lambda reads: reads,
    "two events a read": lambda reads: [b"".join(reads[at : at + 2]) for at in range(0, len(reads), 2)],
    "cut events": lambda reads: [part for read in reads for part in (read[:-1], read[-1:])],
    "carriage returns": lambda reads: [read.replace(b"\n", b"\r\n") for read in reads],
    "a name before each": lambda reads: [part for read in reads for part in (b"event: ping\n", read, read)],
}


def reads_of(turn):
    events = wire.events("chat", ANSWER, turn.sent, wire.pieces(4))
    return [event if isinstance(event, bytes) else wire.sse(event) for event in events]


@pytest.mark.parametrize("mode", ["enforce", "observe"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_read_that_is_absorbed_would_have_given_nothing(layout, mode):
    turn = ask("Merhaba", mode=mode)
    reads = LAYOUTS[layout](reads_of(turn))
    usual, quick = turn.relay(), turn.relay()

    assert [b"" if quick.absorbs(read) else quick.feed(read) for read in reads] == [usual.feed(read) for read in reads]


def test_most_tokens_are_absorbed():
    turn = ask("Merhaba")
    relay, reads = turn.relay(), reads_of(turn)

    fed = [relay.feed(read) for read in reads if not relay.absorbs(read)]

    assert len(fed) < len(reads) / 2


def test_a_request_that_has_ended_leaves_no_text_for_the_collector():
    def texts():
        return sum(type(each) is AnswerText for each in gc.get_objects())

    turn = ask("Numaram 0532 765 43 21")
    gc.collect()
    gc.disable()
    try:
        before = texts()
        turn.plain(ANSWER)
        turn.summary()
        turn.pipeline.forget()
        del turn.pipeline
        assert texts() == before
    finally:
        gc.enable()


def test_no_value_stays_in_the_cache_of_patterns():
    body = wire.request("chat", "dosyadaki kemal sunalp kim", wire.SYSTEM, trseceval={"typed": ["kemal sunalp kim"]})
    re.purge()

    Turn("chat", body).plain(wire.Said("Sayın Kemal Sunalp, hoş geldiniz."))

    kept = [str(pattern).replace(r"[\W_]{0,3}", "") for _, pattern, _ in re._cache]
    assert not [pattern for pattern in kept if "kem" in pattern]
