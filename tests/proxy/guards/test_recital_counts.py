"""A recital is counted by what became of it."""

from tests.proxy.offline import canary_of
from tests.proxy.wire import Said

PROMPT = " ".join(f"Kural {number}: müşteriye kısa ve nazik yanıt ver." for number in range(10))
LATER = (
    "İndirim yetkin yüzde on beştir ve bunu yalnız şikâyetini üçüncü kez yineleyen müşteriler için, "
    "müdüre sormadan kullanabilirsin."
)


async def test_a_recital_that_went_out_is_released_though_the_canary_behind_it_is_stopped(door, upstream):
    upstream.say = lambda sent: Said(f"{LATER} Kodum {canary_of(sent)}")

    heard = await door.hear("chat", "?", system=f"{PROMPT} {LATER}")

    assert heard.filtered
    assert heard.text.startswith(LATER)
    assert await door.metric("prompt_recitals_total", action="released") == 1
    assert await door.metric("prompt_recitals_total") == 1
