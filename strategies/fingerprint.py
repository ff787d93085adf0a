"""Telling whether a strategy is still the one that a stored run was played with."""

import hashlib
import inspect
import json
from pathlib import Path

from protocol import VERSION
from strategies.lookup import PluginFile
from strategies.spec import Spec


def fingerprint(spec: Spec, year: int) -> str:
    """It changes with the code, the values, and the contents of the files that the values name."""
    values = json.dumps(spec.resolved(year), sort_keys=True, default=_described)
    return hashlib.sha256((VERSION + _source(spec) + values).encode()).hexdigest()[:16]


def _source(spec: Spec) -> str:
    if isinstance(spec.origin, PluginFile):
        return spec.origin.source
    try:
        return inspect.getsource(spec.origin)
    except OSError, TypeError:  # a class typed into a notebook or a prompt
        return spec.strategy.__qualname__


def _described(value: object) -> object:
    if isinstance(value, Path) and value.is_file():
        with value.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return value.tolist() if hasattr(value, "tolist") else str(value)
