"""Features whose libraries are not part of the base install."""

from collections.abc import Iterator
from contextlib import contextmanager

from protocol.errors import UserError


class MissingExtra(UserError, ImportError):
    """One line on the command line, and an ImportError to Python code that probes for the feature."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports that the extra provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'this needs the {extra} extra; in the tacaa checkout, run: pip install ".[{extra}]"'
        raise MissingExtra(f"{error.name} is not installed, and {advice}") from error
