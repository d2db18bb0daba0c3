"""One JSON line for each request. It holds counts and names from fixed sets, never text."""

from collections import Counter
from datetime import UTC, datetime
from typing import Any

import orjson

from proxy.telemetry.record import RequestRecord


def log_line(record: RequestRecord, model: str, trace_id: str | None) -> bytes:
    line: dict[str, Any] = {
        "request_id": record.request_id,
        "traffic": record.traffic,
        "mode": record.mode,
        "api": record.api,
        "app": record.app,
        "key_id": record.key_id,
        "upstream": record.upstream_host,
        "policy": record.policy,
        "trace_id": record.parent.trace_id if record.parent else trace_id,
        "outcome": record.outcome,
        "status": record.status,
        "error": record.error,
        "store_failed": record.store_failed or None,
        "overhead_ms": round(record.overhead * 1000, 2),
        "upstream_ms": None if record.upstream is None else round(record.upstream * 1000),
    }
    if seen := record.summary:
        line |= {
            "session": seen.session,
            "model": model,
            "blocked": seen.blocked,
            "refusal": seen.refusal or None,
            "detections": Counter(map(".".join, seen.report.detections)) or None,
        }
        line |= {key: value for key, value in seen.report.log.items() if value}
        if tokens := seen.tokens:
            line["tokens"] = {"input": tokens.input, "output": tokens.output, "source": tokens.source}
    line |= {"event": "request", "time": datetime.now(UTC)}
    kept = {key: value for key, value in line.items() if value is not None}
    return orjson.dumps(kept, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)
