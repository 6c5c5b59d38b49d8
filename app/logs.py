"""One line for each event: text for people, or JSON for collectors."""

import json
import logging
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from app.settings import Settings

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def configure(settings: Settings) -> None:
    """Leaves the handlers alone if the program that embeds the service has set its own."""
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if settings.log_format == "json" else _Text())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("app").setLevel(settings.log_level.upper())


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    """Events give theirs as `extra={"fields": ...}`."""
    current = request_id.get()
    return getattr(record, "fields", {}) | ({"request_id": current} if current else {})


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        moment = self.formatTime(record, "%Y-%m-%d %H:%M:%S")
        pairs = (f"{name}={value}" for name, value in _fields(record).items())
        return " ".join([moment, record.levelname, record.message, *pairs])


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        event = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **_fields(record),
        }
        if record.exc_info:
            event["exception"] = self.formatException(record.exc_info)
        return json.dumps(event)
