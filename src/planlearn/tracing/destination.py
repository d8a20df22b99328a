"""What OpenTelemetry's own variables ask for. A `.env` file has no say in it."""

from collections.abc import Mapping
from dataclasses import dataclass

from planlearn.config.outside import is_url
from planlearn.errors import UsageError

CAPTURE_CONTENT = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"


@dataclass(frozen=True)
class Destination:
    traces: bool
    metrics: bool
    with_content: bool

    def __str__(self) -> str:
        signals = " and ".join(["traces"] * self.traces + ["metrics"] * self.metrics)
        content = "with" if self.with_content else "without"
        return f"Exporting {signals} by OTLP, {content} the text of tasks, sources and answers."


def destination_in(environment: Mapping[str, str]) -> Destination | None:
    """None unless an endpoint is named: the SDK's own default is never used."""
    if environment.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return None
    traces, metrics = (_is_on(signal, environment) for signal in ("TRACES", "METRICS"))
    content = environment.get(CAPTURE_CONTENT, "").lower() in (
        "true",
        "span_only",
        "span_and_event",
    )
    return Destination(traces, metrics, traces and content) if traces or metrics else None


def _is_on(signal: str, environment: Mapping[str, str]) -> bool:
    def setting(name: str) -> str | None:
        for_signal = environment.get(f"OTEL_EXPORTER_OTLP_{signal}_{name}")
        return for_signal or environment.get(f"OTEL_EXPORTER_OTLP_{name}")

    exporters = environment.get(f"OTEL_{signal}_EXPORTER") or "otlp"
    if not (endpoint := setting("ENDPOINT")) or "otlp" not in exporters.lower():
        return False
    if not is_url(endpoint) or setting("PROTOCOL") not in (None, "", "http/protobuf"):
        raise UsageError(
            "Nothing is exported: planlearn sends OTLP as http/protobuf, to an endpoint such as "
            "http://HOST:4318. Check OTEL_EXPORTER_OTLP_ENDPOINT and OTEL_EXPORTER_OTLP_PROTOCOL."
        )
    return True
