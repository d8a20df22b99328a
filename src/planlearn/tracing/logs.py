"""Logs as one JSON object a line, each naming the run that it came from."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime

from planlearn.tracing.redaction import redacted
from planlearn.tracing.spans import current


class JsonLines(logging.Formatter):
    """A record's `fields`, given as `extra={"fields": {...}}`, join the line."""

    def format(self, record: logging.LogRecord) -> str:
        line: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
        }
        if traced := current.get():
            line |= {"run_id": traced.run.id, "user": traced.user}
            line["trace_id"] = traced.exporter.trace_id() if traced.exporter else None
        line |= getattr(record, "fields", {})
        if record.exc_info and record.exc_info[1]:
            line["exception"] = "".join(traceback.format_exception(record.exc_info[1]))
        present = {name: value for name, value in line.items() if value is not None}
        return redacted(json.dumps(present, default=str))


def log_as_json() -> None:
    """For the whole process. Libraries give only warnings: below that, they quote requests."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(JsonLines())
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("planlearn").setLevel(logging.INFO)
    logging.captureWarnings(True)
