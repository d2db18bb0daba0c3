"""Seeded recall: synthetic values are planted in a local copy of live text, and scanned off the request path."""

import asyncio
import random
import re
import time
from collections.abc import Callable

from proxy.guards._guard import RequestContext
from proxy.guards.pii.detector import Detector
from proxy.guards.pii.guard import RECALL_CHECKS, PiiGuard
from proxy.guards.report import Metric
from recognizers_tr import synthetic

SAMPLE_CHARS = 400
PAUSE = 1.0
CPU_SHARE = 0.02
_SENTENCE_BREAK = re.compile(r"(?<=[.!?\n])\s|\Z")


class SeededRecall:
    def __init__(self, count: Callable[[Metric, tuple[str, str], tuple[str, ...]], None]) -> None:
        self._count = count
        self._random = random.Random()
        self._samples: asyncio.Queue[tuple[str, Detector, str]] = asyncio.Queue(maxsize=1)

    def offer(self, context: RequestContext) -> None:
        """Takes one text at a time. Under load the rest are dropped, and no request waits."""
        if not self._samples.full() and context.settings.pii.seeded_recall and (pii := context.guard(PiiGuard)).sample:
            self._samples.put_nowait((context.caller.app, pii.policy.detector, pii.sample[:SAMPLE_CHARS]))

    async def run(self) -> None:
        while True:
            app, detector, sample = await self._samples.get()
            started = time.perf_counter()
            for entity, caught in await asyncio.to_thread(self.check, detector, sample):
                self._count(RECALL_CHECKS, ("live", app), ("seeded", entity, "caught" if caught else "missed"))
            await asyncio.sleep(max(PAUSE, (time.perf_counter() - started) / CPU_SHARE))

    def check(self, detector: Detector, sample: str) -> list[tuple[str, bool]]:
        """An easy and a hard spelling of each entity."""
        spellings = [(entity, hard) for entity in synthetic.ENTITIES for hard in (False, True)]
        return [(entity, self._is_caught(detector, sample, entity, hard)) for entity, hard in spellings]

    def _is_caught(self, detector: Detector, sample: str, entity: str, hard: bool) -> bool:
        seed = synthetic.sentence(self._random, entity, hard=hard)
        at = self._random.choice([match.start() for match in _SENTENCE_BREAK.finditer(sample)])
        text = f"{sample[:at]} {seed.text}{sample[at:]}"
        try:
            findings = detector.find(text, None)
        except Exception:  # noqa: BLE001  A broken recognizer catches nothing, and the panel must show it.
            return False
        covered = {offset for finding in findings for offset in range(finding.start, finding.end)}
        value = range(at + 1 + seed.start, at + 1 + seed.end)
        return all(offset in covered for offset in value if text[offset].isalnum())
