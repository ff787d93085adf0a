"""Breaking into a strategy that never answers. Its stack is watched from a thread, so calls cost no more."""

import ctypes
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from traceback import walk_stack
from types import FrameType

from strategies.players import CALLS_INTO_STRATEGY

PATIENCE = 20.0  # seconds: two days of the official clock
_LOOKS = 20  # counted, not timed, so that a suspended process is not taken for a hung one
#: Compiling, importing and debugging may take as long as they like.
_EXCUSED = {"numba", "importlib", "bdb"}


class NoAnswer(SystemExit):
    """Not an Exception, which the strategy's own handlers might swallow."""

    def __str__(self) -> str:
        return f"still busy after {PATIENCE:g} s"


def break_into(thread: int) -> None:
    """Raise NoAnswer in that thread, as soon as it runs Python code."""
    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(NoAnswer))


@contextmanager
def watchdog() -> Iterator[None]:
    """Within the block, a strategy's call that outlasts PATIENCE fails as if it had raised."""
    thread, finished = threading.get_ident(), threading.Event()

    def watch() -> None:
        last, looks = None, 0
        while not finished.wait(PATIENCE / _LOOKS):
            call = _running_call(thread)
            last, looks = call, looks + 1 if call is last else 0
            if call is not None and looks >= _LOOKS:
                looks = 0
                break_into(thread)
                name = call.f_locals["strategy"].__class__.__name__
                print(f"Interrupted {name}: {NoAnswer()}.", file=sys.stderr, flush=True)

    threading.Thread(target=watch, name="watchdog", daemon=True).start()
    try:
        yield
    finally:
        finished.set()


def _running_call(thread: int) -> FrameType | None:
    """The outermost call into a strategy, since one strategy may consult another."""
    call, excused = None, False
    for frame, _ in walk_stack(sys._current_frames()[thread]):
        excused |= frame.f_globals.get("__name__", "").partition(".")[0] in _EXCUSED
        if frame.f_code in CALLS_INTO_STRATEGY:
            if excused:
                return None
            call = frame
    return call
