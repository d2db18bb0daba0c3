"""Is `extracted` recall true? `python -m benchmarks.live_recall [DATA_FOLDER]`

Invented conversations go through the gateway's pipeline. The truth is read from what the model was sent. A scripted
model copies a placeholder into its tool call, and tidies a value that it could read, as a real one does.
"""

import json
import random
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest import mock

from eval.audit.totals import RecallCount
from proxy.app import App
from proxy.caller import Caller
from proxy.dialects.chat.request import ChatRequest
from proxy.guards.pii.detector import Detector
from proxy.guards.pii.guard import RECALL_CHECKS
from proxy.keys import Keys
from proxy.pipeline.answer import answer_pipeline
from proxy.pipeline.memory import StoredConversation
from proxy.pipeline.request import RequestPipeline
from proxy.pipeline.summary import summary
from proxy.settings import load
from proxy.telemetry.tokens import TokenCounter
from recognizers_tr import synthetic

FIELDS = {
    "PERSON": ("ad_soyad", "Kaydı {} adına açın."),
    "PHONE": ("telefon", "Telefonum {} olacak."),
    "EMAIL": ("e_posta", "Faturayı {} adresine yollayın."),
    "TCKN": ("tc_kimlik_no", "TC kimlik numaram {} olacak."),
    "IBAN": ("iban", "İadeyi {} hesabına yapın."),
    "ADDRESS": ("teslimat_adresi", "Kargoyu {} adresine gönderin."),
    "PLATE": ("plaka", "Plakam {} olacak."),
}
LIKENESS = 0.3
"""The correlation between the misses of one conversation: a careless writer is careless throughout."""
_LABELLED_NAME = re.compile(r"(?m)^.+\tB-PERSON\n(?:.+\tI-PERSON\n)+")
_PLACEHOLDER = re.compile(r"\[[A-Z_]+_[a-z2-7]{8}[^\]]*\]")


class Value(NamedTuple):
    field: str
    carrier: str
    typed: str
    tidy: str


class Played(NamedTuple):
    """One conversation."""

    values: int
    masked: int
    checks: int
    caught: int


class Gateway:
    def __init__(self) -> None:
        self._app = App.of("other", load())

    def play(self, values: list[Value], *, calls: int) -> Played:
        """The model calls its tool once in each of `calls` requests, with the same values."""
        messages = [{"role": "user", "content": value.carrier.format(value.typed)} for value in values]
        checks = caught = masked = 0
        for number in range(calls):
            pipeline = RequestPipeline(self._app, Keys("a secret"), Caller(b"", (), False, None, "other"))
            pipeline.open(ChatRequest, json.dumps({"model": "m", "messages": messages}).encode())
            sent = json.loads(pipeline.prepare(StoredConversation()))["messages"]
            read = [_as_read(value, message["content"]) for value, message in zip(values, sent, strict=False)]
            masked = sum(is_masked for _, is_masked in read)
            arguments = json.dumps({value.field: written for value, (written, _) in zip(values, read, strict=True)})
            call = {"id": f"c{number}", "type": "function", "function": {"name": "kaydet", "arguments": arguments}}
            choice = {"index": 0, "message": {"role": "assistant", "tool_calls": [call]}, "finish_reason": "tool_calls"}
            answer = answer_pipeline(pipeline, pipeline.rewriter).whole(json.dumps({"choices": [choice]}).encode())
            messages += [json.loads(answer)["choices"][0]["message"]]
            messages += [{"role": "tool", "tool_call_id": call["id"], "content": "Yeniden deneyin."}]
            counted = summary(pipeline, TokenCounter(), billed=False).report.counted(RECALL_CHECKS)
            checks += sum(counted.values())
            caught += sum(times for labels, times in counted.items() if labels[2] == "caught")
        return Played(len(values), masked, checks, caught)


def _as_read(value: Value, sent: str) -> tuple[str, bool]:
    """What the model passes on, and whether all of the value was hidden from it."""
    before, _, after = value.carrier.partition("{}")
    if not (placeholders := _PLACEHOLDER.findall(sent)):
        return value.tidy, False
    if sent.startswith(before) and sent.endswith(after):
        middle = sent[len(before) : len(sent) - len(after)]
        return middle, not re.search(r"[^\W_]", _PLACEHOLDER.sub("", middle))
    readable = set(re.findall(r"[^\W_]+", _PLACEHOLDER.sub(" ", sent)))
    is_masked = readable.isdisjoint(re.findall(r"[^\W_]+", value.typed))
    return placeholders[0] if is_masked and len(placeholders) == 1 else value.tidy, is_masked


@contextmanager
def _blind_to(messages: set[str]) -> Iterator[None]:
    find = Detector.find

    def blinded(self: Detector, text: str, *rest: object, **more: object) -> list:
        return [] if text in messages else find(self, text, *rest, **more)

    with mock.patch.object(Detector, "find", blinded):
        yield


def invented(recall: float, conversations: int, rng: random.Random) -> list[Played]:
    """One to four values each, half in hard spellings. The recognizers are blinded to some, to set the recall."""
    gateway, played, weight = Gateway(), [], 1 / LIKENESS - 1
    for _ in range(conversations):
        record, carelessness = synthetic.record(rng), rng.betavariate((1 - recall) * weight, recall * weight)
        values = [
            Value(
                *FIELDS[entity], synthetic.spell(rng, entity, record[entity], hard=rng.random() < 0.5), record[entity]
            )
            for entity in rng.sample(sorted(FIELDS), rng.randint(1, 4))
        ]
        with _blind_to({value.carrier.format(value.typed) for value in values if rng.random() < carelessness}):
            played.append(gateway.play(values, calls=rng.choice((1, 1, 1, 2))))
    return played


def real_names(folder: Path, *, lower: bool) -> list[Played]:
    """The first name of two or more words in each of Wikipedia's sentences. The misses are the recognizers' own."""
    gateway, played = Gateway(), []
    for block in (folder / "turkish-wiki-ner/dev.conll").read_text(encoding="utf-8").split("\n\n"):
        if found := _LABELLED_NAME.search(block):
            before, name, after = (re.sub(r"\t\S+\n?", " ", part) for part in block.partition(found[0]))
            name, suffix = re.split("(?=['’]| $)", name, maxsplit=1)
            pieces = [
                piece.replace("I", "ı").replace("İ", "i").lower() if lower else piece
                for piece in (before, name, suffix + after)
            ]
            if not {"{", "}"} & set(block):
                played.append(
                    gateway.play([Value("ad_soyad", f"{pieces[0]}{{}}{pieces[2]}", pieces[1], name)], calls=1)
                )
    return played


def truth(played: list[Played]) -> float:
    return sum(each.masked for each in played) / sum(each.values for each in played)


def shown(played: list[Played]) -> RecallCount:
    checks = [each.checks for each in played]
    return RecallCount(sum(each.caught for each in played), sum(checks), sum(map(bool, checks)))


def coverage(played: list[Played], size: int, rng: random.Random, windows: int = 1000) -> float:
    """How often the interval of `size` conversations, drawn from those played, holds the truth of them all."""
    true, intervals = truth(played), (shown(rng.choices(played, k=size)).interval for _ in range(windows))
    return sum(low <= true <= high for low, high in intervals) / windows


def main() -> None:
    rng = random.Random(0)
    runs = {f"Invented, {1 - share:.1%} blinded": invented(share, 1000, rng) for share in (0.5, 0.7, 0.9, 0.995)}
    if sys.argv[1:]:
        runs["Wikipedia's names"] = real_names(Path(sys.argv[1]), lower=False)
        runs["The same in lower case"] = real_names(Path(sys.argv[1]), lower=True)
    print("| Traffic | Values | Checks | Truth | Shown | Covered, of 30 conversations | Of 300 |\n" + "|---" * 7 + "|")
    for name, played in runs.items():
        shares = truth(played), shown(played).value, coverage(played, 30, rng), coverage(played, 300, rng)
        counts = sum(each.values for each in played), shown(played).checks
        print("|", " | ".join([name, *(f"{n:,}" for n in counts), *(f"{share:.1%}" for share in shares)]), "|")


if __name__ == "__main__":
    main()
