import base64
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proxy.dialects._sse import EventSplitter
from recognizers_tr import ENTITIES, synthetic
from tests.proxy import wire
from tests.proxy.offline import ask, canary_of, placeholders

QUESTION = f"Adım Zeynep Korkmaz, TC {wire.A}, telefonum 0532 123 45 67. <context>TC {wire.B}</context>"
FILLER = (
    *("Merhaba", "siparişiniz yolda.", "ğüşİı", "Deniz", "de", "ve", "iki", "TC", "no:", "12", "350 TL", "Sayın"),
    *(
        "\n",
        "\\n",
        "\\u015f",
        "\\",
        '"',
        "[",
        "]",
        "](",
        ")",
        "<b>",
        "&",
        "%4",
        "https://x.example/?q=",
        '{"a": ',
        "😀",
    ),
)


def random_text(rng, turn):
    canary = canary_of(turn.sent)
    secrets = (canary, canary[:7], " ".join(canary), base64.b64encode(canary.encode()).decode(), wire.SYSTEM)
    makers = [
        (12, lambda: rng.choice(FILLER)),
        (3, lambda: synthetic.sentence(rng, rng.choice(ENTITIES), hard=rng.random() < 0.5).text),
        (3, lambda: rng.choice([*placeholders(turn.sent), wire.A, wire.B, "zeynep korkmaz"])),
        (1, lambda: rng.choice(placeholders(turn.sent))[rng.randrange(2) : -rng.randrange(1, 3)]),
        (0.5, lambda: rng.choice(secrets)),
    ]
    chosen = rng.choices([make for _, make in makers], [weight for weight, _ in makers], k=rng.randrange(1, 14))
    return "".join(make() + rng.choice(("", " ", " ", ", ")) for make in chosen)


def random_cut(rng):
    def cut(text):
        places = sorted(rng.sample(range(len(text)), rng.randrange(len(text)))) if text else []
        return [text[a:b] for a, b in zip([0, *places], [*places, len(text)], strict=True) if a < b]

    return cut


@pytest.mark.parametrize("api", wire.APIS)
@settings(max_examples=120)
@given(seed=st.integers(0, 2**32))
def test_any_chunking_gives_the_unstreamed_result(api, seed):
    rng, turn = random.Random(seed), ask(QUESTION, api)
    arguments = json.dumps({"q": random_text(rng, turn).replace("[", "(")}, separators=(",", ":"), ensure_ascii=False)
    said = wire.Said(random_text(rng, turn), rng.choice(("", random_text(rng, turn))), rng.choice((None, arguments)))

    assert turn.outcome(said, random_cut(rng)) == turn.outcome(said)


@given(text=st.text(st.sampled_from('abc ğİ\n\\"[]_<>&%u0😀\u2028'), min_size=1), seed=st.integers(0, 99))
def test_clean_text_passes_unchanged(text, seed):
    assert ask("Selam").streamed(wire.Said(text), random_cut(random.Random(seed))).text == text


@given(line_end=st.sampled_from([b"\n", b"\r\n", b"\r"]), seed=st.integers(0, 999))
def test_events_survive_any_line_end_and_any_reads(line_end, seed):
    stream = '\ufeffevent: a\ndata:ğü\u2028ş\ndata: İı\n\n: note\n\nevent: ping\n\n\ndata: {"b": 1}'
    splitter = EventSplitter(limit=100)

    reads = random_cut(random.Random(seed))(stream.encode().replace(b"\n", line_end))
    events = [event for read in reads for event in splitter.feed(read)] + splitter.close()

    assert [event[:2] for event in events if event.data] == [(b"a", "ğü\u2028ş\nİı".encode()), (b"", b'{"b": 1}')]
