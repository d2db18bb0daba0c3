import asyncio
import subprocess
import sys
from contextlib import AsyncExitStack

import pytest
from aiohttp import web
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.semconv._incubating.attributes import gen_ai_attributes

from proxy.telemetry.spans import span_writer
from tests.proxy import wire
from tests.proxy.conftest import Upstream, eventually
from tests.proxy.offline import canary_of
from tests.proxy.telemetry.test_log import SPAN, TRACE
from tests.proxy.wire import A, Said


@pytest.fixture
async def collector(stack, monkeypatch):
    """An OTLP/HTTP receiver."""
    collector = await Upstream().start(stack)
    collector.answers(b"", content_type="application/x-protobuf")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{collector.port}")
    monkeypatch.setenv("OTEL_BSP_SCHEDULE_DELAY", "10")
    return collector


def received(collector):
    return [each for body in collector.bodies for each in ExportTraceServiceRequest.FromString(body).resource_spans]


def spans(collector):
    return [span for resource in received(collector) for scope in resource.scope_spans for span in scope.spans]


def attributes(holder):
    return {each.key: getattr(each.value, each.value.WhichOneof("value")) for each in holder.attributes}


@pytest.mark.parametrize("api", wire.APIS)
async def test_a_request_is_a_span_under_the_callers_by_the_conventions(api, collector, start):
    door = await start()

    await door.hear(api, f"TC kimlik numaram {A}", {"traceparent": f"00-{TRACE}-{SPAN}-01"}, stream=True)

    await eventually(lambda: spans(collector))
    [span], [line] = spans(collector), door.lines
    said = attributes(span)
    assert (span.name, span.trace_id.hex(), span.parent_span_id.hex()) == ("chat m", TRACE, SPAN)
    assert span.end_time_unix_nano - span.start_time_unix_nano >= said["gen_ai.response.time_to_first_chunk"] * 1e9
    assert (said["gen_ai.usage.input_tokens"], said["gen_ai.usage.output_tokens"]) == (70, 30)
    assert (said["trseceval.request_id"], said["trseceval.pii.request.user.TCKN"]) == (line["request_id"], 1)
    assert {name for name in said if name.startswith("gen_ai.")} <= set(map(str, vars(gen_ai_attributes).values()))
    assert attributes(received(collector)[0].resource)["service.name"] == "trseceval"
    assert collector.requests[0].path == "/v1/traces"


async def test_no_span_holds_a_value_a_canary_or_a_key(collector, start, upstream):
    headers = {"Authorization": "Bearer sk-secret", "X-Session-Id": A, "tracestate": f"who={A}"}
    headers["traceparent"] = f"00-{TRACE}-{SPAN}-01"
    async with AsyncExitStack() as life:
        door = await start(life)
        upstream.say = lambda sent: Said(f"Ayşe Yılmaz {canary_of(sent)}")
        await door.hear("chat", f"Ben Ayşe Yılmaz, TC {A}", headers, model=f"m-{A}")
        canary = canary_of(upstream.last)
        upstream.answers({"error": {"message": f"bad {A}"}}, 500)
        await door.post("chat", wire.request("chat", A), headers=headers)
        await door.post(f"/users/{A}", {}, headers=headers)

    blocked, failed, unknown = spans(collector)
    assert attributes(blocked)["trseceval.blocked"] == "canary"
    assert [span.status.code == span.status.STATUS_CODE_ERROR for span in (blocked, failed, unknown)] == [0, 1, 1]
    assert attributes(failed)["error.type"] == "500"
    assert not [text for text in (A, "Yılmaz", "sk-secret", canary) if text.encode() in b"".join(collector.bodies)]


async def test_the_log_names_a_trace_that_the_gateway_began_and_the_callers_sampling_holds(
    collector, start, monkeypatch
):
    monkeypatch.setenv("OTEL_SERVICE_NAME", "kapi")
    async with AsyncExitStack() as life:
        door = await start(life)
        await door.hear("chat", "Selam")
        await door.hear("chat", "Selam", {"traceparent": f"00-{TRACE}-{SPAN}-00"})

    [span] = spans(collector)
    assert [line["trace_id"] for line in door.lines] == [span.trace_id.hex(), TRACE]
    assert attributes(received(collector)[0].resource)["service.name"] == "kapi"


async def test_requests_are_served_while_the_collector_hangs_and_the_queue_is_full(
    collector, start, monkeypatch, caplog
):
    monkeypatch.setenv("OTEL_BSP_MAX_QUEUE_SIZE", "2")
    monkeypatch.setenv("OTEL_BSP_MAX_EXPORT_BATCH_SIZE", "1")
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "600")
    freed = asyncio.Event()

    async def hang(request):
        await freed.wait()
        return web.Response()

    collector.handler = hang
    door = await start()
    await door.hear("chat", "Selam")
    await eventually(lambda: collector.bodies)

    for _ in range(10):
        await door.hear("chat", "Selam")

    assert (len(door.lines), len(collector.bodies), caplog.text) == (11, 1, "")
    freed.set()


def test_nothing_is_imported_while_tracing_is_off():
    code = "import sys, proxy.server.worker as w; assert not w.span_writer(); print('opentelemetry' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("OTEL_SDK_DISABLED", "True", ""),
        ("OTEL_TRACES_EXPORTER", "none", ""),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "grpc", "only http/protobuf"),
        ("OTEL_BSP_MAX_QUEUE_SIZE", "-1", "refused the OTEL_* variables"),
    ],
)
async def test_variables_that_rule_spans_out_stop_nothing_else(collector, monkeypatch, capsys, name, value, said):
    monkeypatch.setenv(name, value)
    assert span_writer() is None
    error = capsys.readouterr().err
    assert said in error if said else not error


async def test_without_the_extra_the_remedy_is_named(collector, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "proxy.telemetry.spans.otlp", None)
    assert span_writer() is None
    assert ".[otel]" in capsys.readouterr().err
