"""The only module that imports OpenTelemetry, and it is imported only when export is on.

The providers are our own and not the process's, so no library's spans go out with ours, and a
program that embeds planlearn keeps its own set-up.
"""

import json
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any

from opentelemetry.exporter.otlp.proto.http.metric_exporter import OTLPMetricExporter
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.metrics import Histogram
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import PeriodicExportingMetricReader
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.trace import SpanKind, StatusCode, get_current_span

from planlearn.tracing.destination import Destination
from planlearn.tracing.operation import Attributes, Operation
from planlearn.tracing.redaction import redacted

FLUSH_SECONDS = 3
# The bounds that the conventions advise, with four more doublings of time, for a whole run.
_BOUNDS: dict[str, list[float]] = {
    "s": [0.01 * 2**power for power in range(18)],
    "{token}": [4**power for power in range(14)],
}


class Exporter:
    def __init__(self, destination: Destination) -> None:
        self._with_content = destination.with_content
        resource = _resource()
        self._traces = TracerProvider(resource=resource, shutdown_on_exit=False)
        if destination.traces:
            self._traces.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
        readers = (
            [PeriodicExportingMetricReader(OTLPMetricExporter())] if destination.metrics else []
        )
        self._metrics = MeterProvider(readers, resource, shutdown_on_exit=False)
        self._tracer = self._traces.get_tracer("planlearn")
        self._meter = self._metrics.get_meter("planlearn")
        self._histograms: dict[str, Histogram] = {}

    @contextmanager
    def measuring(self, operation: Operation) -> Iterator[None]:
        """What is exported is `operation` as it stands at the end."""
        began = time.monotonic()
        with self._tracer.start_as_current_span(
            operation.name,
            kind=SpanKind.CLIENT if operation.is_remote else SpanKind.INTERNAL,
            attributes=_present(operation.labels),
            record_exception=False,
            set_status_on_exception=False,
        ) as span:
            try:
                yield
            finally:
                span.set_attributes(_present(operation.labels | operation.details))
                if self._with_content:
                    for name, value in operation.content.items():
                        span.set_attribute(name, redacted(json.dumps(value, ensure_ascii=False)))
                if "error.type" in operation.labels:
                    span.set_status(StatusCode.ERROR)
                self.record(operation.metric, time.monotonic() - began, "s", operation.labels)

    def record(self, metric: str, amount: float, unit: str, labels: Attributes) -> None:
        if metric not in self._histograms:
            self._histograms[metric] = self._meter.create_histogram(
                metric, unit, explicit_bucket_boundaries_advisory=_BOUNDS[unit]
            )
        self._histograms[metric].record(amount, _present(labels))

    def trace_id(self) -> str | None:
        context = get_current_span().get_span_context()
        return f"{context.trace_id:032x}" if context.is_valid else None

    def close(self) -> None:
        """Send what is left. The SDK would retry a dead collector for longer than anyone waits."""
        deadline = time.monotonic() + FLUSH_SECONDS
        flushes = [
            threading.Thread(target=shutdown, daemon=True)
            for shutdown in (self._traces.shutdown, self._metrics.shutdown)
        ]
        for flush in flushes:
            flush.start()
        for flush in flushes:
            flush.join(deadline - time.monotonic())


def _resource() -> Resource:
    found = Resource.create({"service.version": version("planlearn")})
    is_named = not str(found.attributes["service.name"]).startswith("unknown_service")
    return found if is_named else found.merge(Resource({"service.name": "planlearn"}))


def _present(attributes: Attributes) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if value is not None}
