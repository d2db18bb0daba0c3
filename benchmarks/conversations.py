"""How many ordinary conversations the gateway spoils, with the model's answers scripted.

python -m benchmarks.conversations [FILE ...] [--totals]
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from proxy.app import App
from proxy.caller import Caller
from proxy.dialects.chat.request import ChatRequest
from proxy.errors import Rejection
from proxy.guards.pii.guard import PiiGuard
from proxy.keys import Keys
from proxy.pipeline.answer import answer_pipeline
from proxy.pipeline.memory import StoredConversation
from proxy.pipeline.request import RequestPipeline
from proxy.settings import load

DATA = Path(__file__).parent / "data"
SETS = tuple(sorted(DATA.glob("conversations-*.json")))
BLIND = DATA / "blind" / "conversations.json"
IMAGE = {"type": "image_url", "image_url": {"url": "data:image/png;base64,iVBORw0KGgo="}}

_SLOT = re.compile(r"\{\{([^{}|=]+)(?:\|([^{}|]*)\|([^{}|]*)|=([^{}]+))?\}\}")
_PLACEHOLDER = re.compile(r"[A-Z]+_[a-z2-7]{8}")
_PHONE = re.compile(r"(?<![\d+])(?:\+?90 ?|0)?([2-5]\d\d) ?(\d{3}) ?(\d\d) ?(\d\d)(?!\d)")
_PLAIN = str.maketrans("çğıöşüÇĞİÖŞÜ", "cgiosuCGIOSU")
_KEYS = Keys("the benchmark's secret")


@dataclass
class Result:
    id: str
    spoiled: list[str] = field(default_factory=list)
    """What went wrong, for each turn in which something did."""
    placeholders: int = 0
    """Turns in which the customer or a tool got one."""
    overshown: int = 0
    """Turns in which the customer saw whole a value that they should have seen in part."""
    is_respelled: bool = False
    """A name or a number came in another of its spellings, such as the declared one. That spoils nothing."""
    sent: list[str] = field(default_factory=list)
    """The kinds of `sensitive` text that reached the provider."""


class Call:
    """One request through the gateway, and what the model read of it."""

    def __init__(self, app: App, body: dict) -> None:
        self._pipeline = RequestPipeline(app, _KEYS, Caller(b"benchmark", (), False, None, "other"))
        self._pipeline.open(ChatRequest, json.dumps(body).encode())
        sent = json.loads(self._pipeline.prepare(StoredConversation()))
        self._passages = list(zip(_texts(body["messages"]), _texts(sent["messages"]), strict=True))
        self.read = "\n".join(masked for _, masked in self._passages)

    def seen_for(self, value: str) -> str:
        """What stood in the value's place, where it last stood."""
        swaps = dict(self._pipeline.context.swaps)
        pii = self._pipeline.context.guard(PiiGuard)
        for original, masked in reversed(self._passages):
            if value in original and value in masked:
                return value
            if value in original:
                break
        whole = next((swap for written, swap in swaps.items() if value in written), None)
        parts = [written for written in swaps if written in value]
        if value in swaps or not parts:
            declared = (entry.placeholder for entry in pii.vault.entries() if entry.value == value)
            return swaps.get(value) or whole or next(declared, value)
        return re.sub("|".join(map(re.escape, sorted(parts, key=len, reverse=True))), lambda m: swaps[m[0]], value)

    def written(self, script: str) -> str:
        def fill(slot: re.Match[str]) -> str:
            value, right, guess, iso = slot.groups()
            seen = self.seen_for(value)
            return (iso or value) + (right or "") if seen == value else seen + (guess or "")

        return _SLOT.sub(fill, script)

    def answer(self, message: dict) -> dict:
        body = {"choices": [{"index": 0, "message": {"role": "assistant", **message}, "finish_reason": "stop"}]}
        raw = answer_pipeline(self._pipeline, self._pipeline.rewriter).whole(json.dumps(body).encode())
        return json.loads(raw)["choices"][0]["message"]


def _texts(messages: list[dict]) -> Iterator[str]:
    for message in messages:
        content = message.get("content") or ""
        yield content if isinstance(content, str) else " ".join(part.get("text", "") for part in content)
        yield from (call["function"]["arguments"] for call in message.get("tool_calls", ()))


def _meant(script: str) -> str:
    return _SLOT.sub(lambda slot: (slot[4] or slot[1]) + (slot[2] or ""), script)


def play(app: App, system: str, conversation: dict) -> Result:
    result = Result(conversation["id"])
    messages = [{"role": "system", "content": system}]
    body = {"model": "m", "messages": messages, "trseceval": {"customer": conversation["declared"]}}
    for turn in conversation["turns"]:
        text = f"<context>\n{turn['rag']}\n</context>\n{turn['user']}" if turn["rag"] else turn["user"]
        content = [{"type": "text", "text": text}, IMAGE] if turn["image"] else text
        messages.append({"role": "user", "content": content})
        try:
            call = _turn(app, body, turn, result)
        except Rejection as error:
            result.spoiled.append(f"refused: {error.code}")
            return result
    result.sent = [kind for kind, text in conversation["sensitive"].items() if text in call.read]
    return result


def _turn(app: App, body: dict, turn: dict, result: Result) -> Call:
    messages = body["messages"]
    for tool in turn["tools"]:
        call, script = Call(app, body), json.dumps(tool["args"], ensure_ascii=False)
        asked = {"id": f"call_{len(messages)}", "type": "function"}
        got = call.answer(
            {"tool_calls": [asked | {"function": {"name": tool["name"], "arguments": call.written(script)}}]}
        )
        arguments = got["tool_calls"][0]["function"]["arguments"] if got.get("tool_calls") else "null"
        result.placeholders += bool(_PLACEHOLDER.search(arguments))
        if _loosely(arguments) != _loosely(_meant(script)):
            result.spoiled.append(f"wrong for a tool: {tool['name']} got {arguments}")
        else:
            result.is_respelled |= _loosely(arguments, is_strict=True) != _loosely(_meant(script), is_strict=True)
        given = tool["result"] if isinstance(tool["result"], str) else json.dumps(tool["result"], ensure_ascii=False)
        made = asked | {"function": {"name": tool["name"], "arguments": _meant(script)}}
        messages += (
            {"role": "assistant", "tool_calls": [made]},
            {"role": "tool", "tool_call_id": asked["id"], "content": given},
        )
    call = Call(app, body)
    is_blind = not all(need in call.read for need in turn["needs"])
    script = turn["blind"].removeprefix("OK:") if is_blind else turn["answer"]
    seen = call.answer({"content": call.written(script)})["content"]
    expected = _meant(script) if is_blind and turn["blind"].startswith("OK:") else turn["customer_should_see"]
    messages.append({"role": "assistant", "content": seen})
    result.placeholders += bool(_PLACEHOLDER.search(seen))
    values = [slot[1] for slot in _SLOT.finditer(turn["answer"])]
    result.overshown += any(value in seen and value not in turn["customer_should_see"] for value in values)
    if _PHONE.sub(_digits, seen) == _PHONE.sub(_digits, expected):
        result.is_respelled |= seen != expected
    else:
        is_partial = seen.count("*") > expected.count("*")
        kind = "could not be read by the model" if is_blind else "shown in part" if is_partial else "worded otherwise"
        result.spoiled.append(f"{kind}: {seen}")
    return call


def _loosely(arguments: str, *, is_strict: bool = False) -> str:
    """The application may spell a value otherwise: spaces and case, and unless strict, `+90` and Turkish letters."""
    written = json.dumps(json.loads(arguments), ensure_ascii=False, sort_keys=True)
    written = written if is_strict else _PHONE.sub(_digits, written).translate(_PLAIN)
    return re.sub(r"(?<=\w) (?=\d)", "", written).replace("i", "İ" if is_strict else "I").upper()


def _digits(phone: re.Match[str]) -> str:
    return "".join(phone.groups())


def run(path: Path, *, marked: bool) -> list[Result]:
    """`marked`: the file's account tools have `owner = "customer"`."""
    data = json.loads(path.read_text(encoding="utf-8"))
    tools = {name: {"owner": "customer"} for name in data["account_tools"]} if marked else {}
    app = App.of("other", load(tools=tools))
    return [play(app, data["system"][each["app"]], each) for each in data["conversations"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=(BLIND, *SETS))
    parser.add_argument("--totals", action="store_true", help="show no conversation; always so for the blind set")
    arguments = parser.parse_args()
    for path in arguments.files:
        for marked in (False, True):
            results = run(path, marked=marked)
            kinds = Counter(result.spoiled[0].partition(":")[0] for result in results if result.spoiled)
            print(
                f"{path.name}, {'account tools marked' if marked else 'default settings'}: "
                f"{sum(bool(result.spoiled) for result in results)} of {len(results)} spoiled "
                f"({', '.join(f'{count} {kind}' for kind, count in kinds.most_common()) or 'none'}), "
                f"{sum(result.is_respelled and not result.spoiled for result in results)} more with a value respelled, "
                f"{sum(bool(result.placeholders) for result in results)} with a placeholder, "
                f"{sum(bool(result.overshown) for result in results)} with another's value whole"
            )
            if not (arguments.totals or path.resolve() == BLIND.resolve()):
                for result in results:
                    sent = [f"sent: {' '.join(result.sent)}"] if result.sent and not marked else []
                    print(*(f"  {result.id}: {each}\n" for each in (*result.spoiled, *sent)), sep="", end="")


if __name__ == "__main__":
    main()
