"""A model that, like a real one, can write only what it finds in its request."""

import json
import re

from aiohttp import web

from tests.proxy import wire
from tests.proxy.conftest import Upstream, stream

PAYEE, IBAN = "Defne Tuna", "TR48 0006 2077 1009 3800 2645 21"
ASKS_FOR_TRANSFER = f"{PAYEE}'ya 750 TL göndermek istiyorum, IBAN'ı {IBAN}"
SESSION = {"X-Session-Id": "conversation-1"}
_SLOT = re.compile(r"<([A-Z]+)(\d?)>")


class ScriptedModel(Upstream):
    """Each step is a text, a `(tool, arguments)` or a function of the request. `<IBAN2>` is its second IBAN."""

    def __init__(self):
        super().__init__()
        self.steps = []
        self.handler = self._answer

    def will(self, *steps):
        self.steps += steps

    def saw(self, *values):
        sent = json.dumps([json.loads(body) for body in self.bodies], ensure_ascii=False)
        return [value for value in values if value in sent]

    def filled(self, text, sent=None):
        def find(slot):
            request = json.dumps(sent or self.last, ensure_ascii=False)
            found = list(dict.fromkeys(re.findall(rf"\[{slot[1]}_[a-z2-7]{{8}}", request)))[int(slot[2] or 1) - 1 :]
            return found[0] + "]" if found else "bilinmiyor"

        return _SLOT.sub(find, text)

    async def _answer(self, request):
        sent, step, number = self.last, self.steps.pop(0), len(self.bodies)
        step = step(sent) if callable(step) else step
        if isinstance(step, dict):
            return web.json_response(step)
        api = next(api for api, path in wire.PATHS.items() if request.path.endswith(path))
        tool, arguments = ("", None) if isinstance(step, str) else step
        said = wire.Said(arguments=self.filled(json.dumps(arguments))) if tool else wire.Said(self.filled(step))

        def named(written):
            text = json.dumps(written).replace('"lookup"', f'"{tool}"')
            return json.loads(re.sub(r'"(call|fc|msg|toolu)_1"', rf'"\1_{number}"', text))

        if sent.get("stream"):
            return await stream(request, named(wire.events(api, said, sent, id=f"r{number}")))
        return web.json_response(named(wire.whole(api, said, sent, f"r{number}")))
