"""Importing the libraries of the `keywords` extra."""

from importlib import import_module
from typing import Any

from protocol.errors import UserError


def library(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError as error:
        raise UserError(
            f'this needs the keywords extra ({error}); in the tacaa checkout, run: pip install ".[keywords]"'
        ) from error
    except OSError as error:
        raise UserError(
            f"{name} cannot load ({error}); install OpenMP: libgomp1 on Debian, libomp on macOS"
        ) from error
