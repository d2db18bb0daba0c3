"""`Ali Şen` and `Ali Sen` are two people where the application gives both."""

import json

from tests.proxy.offline import placeholders
from tests.proxy.wire import Said

NAMES = ["Ali Şen", "Ali Sen"]
RESULT = {"type": "function_call_output", "output": json.dumps([{"ad_soyad": name} for name in NAMES])}


async def test_a_typed_name_is_the_one_that_is_spelled_so(door, upstream):
    upstream.say = lambda sent: Said(arguments=json.dumps(placeholders(sent)))
    typed = {"role": "user", "content": "alıcı adı: Ali Sen"}
    heard = await door.hear("responses", "", input=[typed, RESULT])
    assert json.loads(heard.arguments) == ["Ali Sen", *NAMES]


async def test_they_stay_apart_in_a_conversation_that_the_upstream_keeps(door, upstream):
    await door.hear("responses", "", input=[{"role": "user", "content": "alıcı adı: ali şen"}, RESULT])
    both = placeholders(upstream.last)[1:]
    upstream.say = lambda sent: Said(arguments=json.dumps(both))
    assert json.loads((await door.hear("responses", "Gönder", previous_response_id="r1")).arguments) == NAMES
