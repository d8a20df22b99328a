"""An OpenTelemetry collector on loopback, which takes OTLP over HTTP and keeps it."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from opentelemetry.proto.collector.metrics.v1.metrics_service_pb2 import ExportMetricsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest


def attributes(thing):
    return {one.key: getattr(one.value, one.value.WhichOneof("value")) for one in thing.attributes}


class Collector:
    def __init__(self):
        self.bodies = {"/v1/traces": [], "/v1/metrics": []}
        self.answering = threading.Event()
        self.answering.set()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler(self))
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()

    @property
    def everything(self):
        return b"".join(body for bodies in self.bodies.values() for body in bodies)

    @property
    def batches(self):
        sent = map(ExportTraceServiceRequest.FromString, self.bodies["/v1/traces"])
        return [batch for request in sent for batch in request.resource_spans]

    @property
    def spans(self):
        found = (
            span for batch in self.batches for scope in batch.scope_spans for span in scope.spans
        )
        return sorted(found, key=lambda span: span.start_time_unix_nano)

    @property
    def histograms(self):
        """The points of each, as last sent."""
        last = ExportMetricsServiceRequest.FromString(self.bodies["/v1/metrics"][-1])
        scopes = (scope for batch in last.resource_metrics for scope in batch.scope_metrics)
        return {one.name: one.histogram.data_points for scope in scopes for one in scope.metrics}

    def close(self):
        self.answering.set()
        self._server.shutdown()
        self._server.server_close()


def _handler(collector):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            collector.answering.wait(60)
            collector.bodies[self.path].append(body)
            self.send_response(200)
            self.send_header("Content-Length", "0")
            self.end_headers()

        def log_message(self, *_):
            pass

    return Handler
