"""One OpenTelemetry span for each request, if the standard `OTEL_*` variables ask for it."""

import os
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from proxy.telemetry.spans.otlp import SpanWriter

_PROTOCOL = "http/protobuf"


def span_writer() -> "SpanWriter | None":
    """None where tracing is off, and then nothing of OpenTelemetry is imported."""
    if not _is_asked_for():
        return None
    # A platform may set these variables for every pod, so what cannot be done must not stop the gateway.
    if (_variable("EXPORTER_OTLP_TRACES_PROTOCOL") or _variable("EXPORTER_OTLP_PROTOCOL")) not in ("", _PROTOCOL):
        _say(f"only {_PROTOCOL} is spoken. Set OTEL_EXPORTER_OTLP_PROTOCOL to that, and use the collector's HTTP port.")
        return None
    try:
        from proxy.telemetry.spans.otlp import SpanWriter

        return SpanWriter()
    except ImportError:
        _say("they need the otel extra: pip install '.[otel]' in the checkout.")
    except (ValueError, OSError, RuntimeError) as error:  # Its message could quote a header with a token.
        _say(f"OpenTelemetry refused the OTEL_* variables ({type(error).__name__}).")
    return None


def _is_asked_for() -> bool:
    if _variable("SDK_DISABLED") == "true":
        return False
    if exporters := _variable("TRACES_EXPORTER"):
        return "otlp" in map(str.strip, exporters.split(","))
    return bool(_variable("EXPORTER_OTLP_TRACES_ENDPOINT") or _variable("EXPORTER_OTLP_ENDPOINT"))


def _variable(name: str) -> str:
    return os.environ.get(f"OTEL_{name}", "").strip().lower()


def _say(why: str) -> None:
    print(f"trseceval: no spans are sent: {why}", file=sys.stderr)
