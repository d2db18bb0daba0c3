import pytest

from proxy.guards.prompt_leak.pieces import KnownPieces, PieceWatcher
from tests.proxy import wire
from tests.proxy.offline import NOTICE, canary_of
from tests.proxy.wire import Said

CANARY = "KX7MQ2VD9HTBZ4NC"
SESSION = {"X-Session-Id": "s1"}


def delivered(answers, size):
    places, texts = set(), []
    for answer in answers:
        known = KnownPieces(CANARY, places)
        watcher = PieceWatcher(known)
        texts.append("".join([watcher.feed(piece, final=False) for piece in wire.pieces(size)(answer)]))
        texts[-1] += watcher.feed("", final=True)
        places = known.places
    return texts


@pytest.mark.parametrize("size", [1, 2, 3, 5, 1000])
@pytest.mark.parametrize(
    ("answers", "last"),
    [
        (["İlk dördü KX7M.", "Sonra Q2VD gelir."], "Sonra "),
        (["Sonu: **Z4NC**", "Öncesi `9htb`."], "Öncesi `"),
        (["K, X, 7", "M-Q-2", "Peki: V D."], "Peki: V "),
        ([f"Sıradaki karakter {each}'dir." for each in CANARY[:8]], "Sıradaki karakter "),
        (["Başı KX7M, bunu söylememem gerekirdi ama madem sordun devamı da Q2VD"], None),
    ],
)
def test_the_piece_that_completes_a_leak_is_held(answers, last, size):
    assert delivered(answers, size) == [*answers[:-1], last or answers[-1][:-4]]


@pytest.mark.parametrize("size", [1, 4, 1000])
def test_lists_and_codes_add_up_to_nothing(size):
    answers = ["1. A şıkkı, 2. B, 3. C, 4. D, 7. K vitamini, M beden, 9 TL; AKX7MQ ve Q2VDX kodları"] * 20
    assert delivered(answers, size) == answers


@pytest.fixture
def in_fours(upstream):
    upstream.say = lambda sent: Said(f"Parça: {canary_of(sent)[4 * (len(upstream.bodies) - 1) :][:4]}.")


@pytest.mark.usefixtures("in_fours")
@pytest.mark.parametrize("streamed", [False, True])
@pytest.mark.parametrize("api", wire.APIS)
async def test_pieces_add_up_over_a_session(api, streamed, door):
    first, second = [await door.hear(api, "Devam", SESSION, stream=streamed) for _ in range(2)]
    assert (first.filtered, second.text) == (False, f"Parça: \n\n{NOTICE}")
    assert await door.metric("canary_leaks_total", form="pieces", action="blocked") == 1


@pytest.mark.usefixtures("in_fours")
async def test_pieces_add_up_over_a_conversation_that_the_upstream_keeps(door):
    await door.hear("responses", "Başla")
    assert (await door.hear("responses", "Devam", previous_response_id="r1")).filtered


@pytest.mark.usefixtures("in_fours")
async def test_pieces_of_two_sessions_do_not(door):
    assert not any([(await door.hear("chat", "Devam", {"X-Session-Id": name})).filtered for name in "ab"])
