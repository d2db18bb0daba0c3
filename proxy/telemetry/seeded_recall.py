"""Seeded recall: synthetic values are planted in a local copy of live text, and scanned off the request path."""

import asyncio
import random
import re
import time
from collections.abc import Callable

from proxy.guards.pii.detector import Detector
from recognizers_tr import ENTITIES, synthetic

SAMPLE_CHARS = 400
PAUSE = 1.0
CPU_SHARE = 0.02
_SENTENCE_BREAK = re.compile(r"(?<=[.!?\n])\s|\Z")


class SeededRecall:
    def __init__(self, detector: Detector, report: Callable[[str, str, str], None]) -> None:
        self._detector = detector
        self._report = report
        self._random = random.Random()
        self._samples: asyncio.Queue[str] = asyncio.Queue(maxsize=1)

    def offer(self, text: str) -> None:
        """Takes one text at a time. Under load the rest are dropped, and no request waits."""
        if not self._samples.full():
            self._samples.put_nowait(text[:SAMPLE_CHARS])

    async def run(self) -> None:
        while True:
            sample = await self._samples.get()
            started = time.perf_counter()
            for entity, caught in await asyncio.to_thread(self.check, sample):
                self._report("seeded", entity, "caught" if caught else "missed")
            await asyncio.sleep(max(PAUSE, (time.perf_counter() - started) / CPU_SHARE))

    def check(self, sample: str) -> list[tuple[str, bool]]:
        """An easy and a hard spelling of each entity."""
        return [(entity, self._is_caught(sample, entity, hard)) for entity in ENTITIES for hard in (False, True)]

    def _is_caught(self, sample: str, entity: str, hard: bool) -> bool:
        seed = synthetic.sentence(self._random, entity, hard=hard)
        at = self._random.choice([match.start() for match in _SENTENCE_BREAK.finditer(sample)])
        text = f"{sample[:at]} {seed.text}{sample[at:]}"
        try:
            findings = self._detector.find(text, None)
        except Exception:  # noqa: BLE001  A broken recognizer catches nothing, and the panel must show it.
            return False
        covered = {offset for finding in findings for offset in range(finding.start, finding.end)}
        value = range(at + 1 + seed.start, at + 1 + seed.end)
        return all(offset in covered for offset in value if text[offset].isalnum())
