"""Errors that a user can mend. The command line prints them as one line, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(Exception):
    """Bad input. The message names the cause."""


def unknown(kind: str, name: str, known: Iterable[str]) -> UserError:
    """The error for a name that is not among `known`, with the likeliest intended one."""
    choices = {choice.lower(): choice for choice in known}
    close = get_close_matches(name.lower(), choices, n=1)
    if close:
        return UserError(f"unknown {kind} {name!r}; did you mean {choices[close[0]]!r}?")
    if 0 < len(choices) <= 12:
        return UserError(f"unknown {kind} {name!r}; choose from {', '.join(choices.values())}")
    return UserError(f"unknown {kind} {name!r}")
