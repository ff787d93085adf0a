"""Compiling hot loops with numba, once per installation."""

import hashlib
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit
from numba.core.event import Listener, install_listener
from numba.extending import register_jitable

from protocol import formulas

# Compiled code never allocates, so it can do without reference counting.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "_nrt": False}


def kernel[F: Callable[..., Any]](function: F) -> F:
    """A function that compiled code may call. Called from Python, it runs as it is written."""
    return register_jitable(**_OPTIONS)(function)


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A kernel that is copied into its callers. That pays for the hottest few; for all, compiling triples."""
    return register_jitable(forceinline=True, **_OPTIONS)(function)


def entry[F: Callable[..., Any]](function: F) -> F:
    """A compiled function for Python to call, cached on disk."""

    @cache
    def compiled() -> Callable[..., Any]:
        folder = Path(function.__code__.co_filename).parent
        sources = [*sorted(folder.glob("*.py")), Path(formulas.__file__), Path(__file__)]
        # numba notices edits to the entry's own file only, but it names its cache after the function.
        digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
        function.__qualname__ += f"_{digest[:10]}"
        dispatcher = njit(nogil=True, **_OPTIONS)(function)
        try:
            dispatcher.enable_caching()
        except RuntimeError:  # neither the installation nor the home folder is writable
            advice = "set NUMBA_CACHE_DIR to a writable folder to do so only once"
            _announce(function.__module__, f"for this run; {advice}")
        return dispatcher

    def call(*args: Any) -> Any:
        dispatcher: Any = compiled()
        if dispatcher.signatures:
            return dispatcher(*args)
        with install_listener("numba:compile", _Notice(function.__module__)):
            return dispatcher(*args)

    return call  # type: ignore[return-value]


_announced: set[str] = set()


def _announce(module: str, reason: str) -> None:
    package = module.rpartition(".")[0]
    if package not in _announced:
        _announced.add(package)
        print(f"Compiling {package} {reason}.", file=sys.stderr, flush=True)


class _Notice(Listener):
    """Says why the first run waits. It stays silent when the code comes from the cache."""

    def __init__(self, module: str) -> None:
        self._module = module

    def on_start(self, event: object) -> None:
        _announce(self._module, "for this machine; later runs skip this")

    def on_end(self, event: object) -> None:
        pass


kernel(formulas.boost_odds)
kernel(formulas.capacity_penalty)
kernel(formulas.sales_from_demand)
