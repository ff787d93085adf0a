"""Importing the libraries of the `keywords` extra."""

from importlib import import_module
from typing import Any

from protocol.errors import UserError
from protocol.extras import needs_extra


def library(name: str) -> Any:
    try:
        with needs_extra("keywords"):
            return import_module(name)
    except OSError as error:
        raise UserError(
            f"{name} cannot load ({error}); install OpenMP: libgomp1 on Debian, libomp on macOS"
        ) from error
