"""The `key=value` files that the official server and the Java client use for their settings."""

import re
from collections.abc import Iterator
from pathlib import Path

from protocol.errors import UserError

MAX_SETTINGS_BYTES = 1 << 20
_ENTRY = re.compile(r"([^=:\s]+)\s*[=:\s]\s*(.*)")


def read_settings_text(path: Path) -> str:
    """The text of a settings or configuration file."""
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_SETTINGS_BYTES + 1)
        if len(raw) > MAX_SETTINGS_BYTES:
            raise UserError(f"{path} is over {MAX_SETTINGS_BYTES >> 20} MiB, too large for a settings file")
        return raw.decode("utf-8-sig")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not UTF-8 text (byte {error.start}); save it as UTF-8") from error


def read_properties(path: Path) -> Iterator[tuple[int, str, str]]:
    """Yield each entry's line number, key and value."""
    for number, line in enumerate(read_settings_text(path).splitlines(), 1):
        line = line.strip()
        if not line or line.startswith(("#", "!")):
            continue
        entry = _ENTRY.fullmatch(line)
        if entry is None:
            raise UserError(f"{path}, line {number}: expected key=value")
        yield number, entry[1], entry[2]
