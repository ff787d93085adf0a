"""The live agent's log, on standard error."""

import logging
import sys
from typing import Any

import structlog

_MAX_TEXT_CHARACTERS = 1000


def make_log(json_lines: bool = False, quiet: bool = False) -> Any:
    """A structlog logger of our own, which leaves a host program's configuration alone."""
    render: list[Any] = [
        structlog.processors.TimeStamper("%H:%M:%S", utc=False),
        _printable,
        structlog.dev.ConsoleRenderer(colors=sys.stderr.isatty(), sort_keys=False, pad_event_to=14),
    ]
    if json_lines:
        render = [structlog.processors.TimeStamper("iso"), structlog.processors.JSONRenderer()]
    level = structlog.make_filtering_bound_logger(logging.WARNING if quiet else logging.INFO)
    processors = [structlog.processors.add_log_level, *render]
    return structlog.wrap_logger(structlog.PrintLogger(sys.stderr), processors, level).bind()


def _printable(logger: Any, level: str, event: dict[str, Any]) -> dict[str, Any]:
    """A server's text must not reach the terminal as control codes."""
    for key, value in event.items():
        if isinstance(value, str):
            text = value[:_MAX_TEXT_CHARACTERS]
            event[key] = text if text.isprintable() else ascii(text)
    return event
