"""Stored files: written atomically, marked with a format version, and never overwritten unasked."""

import json
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from protocol.errors import UserError
from protocol.version import VERSION

MAX_DOCUMENT_BYTES = 64 << 20


def refuse_overwrite(path: Path, overwrite: bool = False) -> None:
    """Call before long work, so that a refusal comes before the wait."""
    if path.exists() and not overwrite:
        raise UserError(f"{path} already exists; choose another name or pass --overwrite")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block finishes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # The ending is kept because numpy and pandas choose the format by it.
    scratch = path.with_name(f".{secrets.token_hex(4)}.{path.name}")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_document(path: Path, kind: str, version: int, body: Mapping[str, Any]) -> None:
    """Store `body` as JSON, under a header that says what it is and what wrote it."""
    document = {"format": f"tacaa-{kind}", "format_version": version, "tacaa_version": VERSION, **body}
    with replacing(path) as scratch:
        scratch.write_text(json.dumps(document, indent=1, allow_nan=False) + "\n", encoding="utf-8")


def read_document(path: Path, kind: str, version: int) -> dict[str, Any]:
    """Load what `write_document` stored, refusing other kinds of file and formats above `version`."""
    try:
        if path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise UserError(f"{path} is over {MAX_DOCUMENT_BYTES >> 20} MiB, too large for a {kind} file")
        document = json.loads(path.read_bytes())
    except OSError as error:
        raise UserError(f"cannot read the {kind} file {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not a {kind} file: {error}") from error
    if not isinstance(document, dict) or document.get("format") != f"tacaa-{kind}":
        raise UserError(f"{path} is not a tacaa {kind} file")
    found = document.get("format_version")
    if not isinstance(found, int) or found < 1:
        raise UserError(f"{path} is damaged: its format version is {found!r:.20}, not a whole number from 1")
    if found > version:
        raise UserError(f"{path} has format version {found}; this tacaa reads up to {version}, so upgrade it")
    return document


def as_text(cell: str) -> str:
    """Guard a CSV cell that holds users' text, so that a spreadsheet does not run it as a formula."""
    return f"'{cell}" if cell.lstrip(" ").startswith(("=", "+", "-", "@", "\t", "\r", "\n")) else cell
