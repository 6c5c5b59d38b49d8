"""One line for each event: text for people, or JSON for collectors."""

import json
import logging
import sys
import threading
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

from app.settings import Settings

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

BACKLOG_CHARACTERS = 2**22
FLUSH_SECONDS = 2
_STDERR = 2


def configure(settings: Settings) -> None:
    _handler.setFormatter(_Json() if settings.log_format == "json" else _Text())
    logging.getLogger("app").setLevel(settings.log_level.upper())
    never_block()


def never_block() -> None:
    """Send the process's log and warnings to standard error through a thread.

    Call it again after importing a library that writes there with a handler of its own. It leaves
    the handlers alone if the program that embeds the service has set its own.
    """
    if not logging.root.handlers:
        logging.root.addHandler(_handler)
        threading.Thread(target=_handler.write_forever, name="log", daemon=True).start()
    if _handler not in logging.root.handlers:
        return
    logging.captureWarnings(True)
    for logger in list(logging.root.manager.loggerDict.values()):
        if isinstance(logger, logging.Logger):
            for handler in list(logger.handlers):
                if getattr(handler, "stream", "none") in (sys.stdout, sys.stderr):
                    logger.removeHandler(handler)
                    logger.propagate = True


def flush() -> None:
    """For the end of a process that a signal will stop, which runs no exit handlers."""
    _handler.flush()


class _Background(logging.Handler):
    """A write waits for as long as a pipe is full, or text is selected in a Windows console.

    The standard QueueListener would wait for it at exit, and holds any number of lines.
    """

    def __init__(self) -> None:
        super().__init__()
        self._changed = threading.Condition()
        self._lines: list[str] = []
        self._unwritten = self._dropped = 0

    def emit(self, record: logging.LogRecord) -> None:
        try:
            line = self.format(record) + "\n"  # here, where the request's id is known
        except Exception:  # a bad format string must not fail the request
            line = f"a log message could not be formatted: {record.msg!r}\n"
        with self._changed:
            if self._unwritten >= BACKLOG_CHARACTERS:
                self._dropped += 1
            else:
                self._lines.append(line)
                self._unwritten += len(line)
                self._changed.notify_all()

    def flush(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not self._unwritten, FLUSH_SECONDS)

    def write_forever(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines)
                text, self._lines = "".join(self._lines), []
            # Not sys.stderr, whose lock would stall whoever flushes it, as starting a worker does.
            with (
                suppress(OSError),
                open(_STDERR, "w", encoding="utf-8", errors="replace", closefd=False) as stream,
            ):
                stream.write(text)
            with self._changed:
                self._unwritten -= len(text)
                if self._dropped and self._unwritten < BACKLOG_CHARACTERS:
                    message = f"{self._dropped} lines were dropped while nobody read the log"
                    self._dropped = 0
                    self.emit(logging.makeLogRecord({"msg": message, "levelname": "WARNING"}))
                self._changed.notify_all()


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


_handler = _Background()
