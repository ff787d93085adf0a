"""Running tasks in order: in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self, TypeVar

from protocol import UserError

Task = TypeVar("Task")
Result = TypeVar("Result")
MAX_WORKERS = 1024
#: Starting worker processes takes about this many seconds, so shorter jobs do without them.
_START_UP = 0.5


class Workers:
    """A context manager. `count` defaults to one per core; a `scheduler` address replaces it."""

    def __init__(self, count: int | None = None, scheduler: str | None = None) -> None:
        if count is not None and not 1 <= count <= MAX_WORKERS:
            raise UserError(f"workers is {count}; it must be from 1 to {MAX_WORKERS}")
        self._count = count
        self._pool: Any = None
        self._time_alone = 0.0
        if scheduler is not None:
            from sim.cluster import Cluster

            self._pool = Cluster(scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=failure is not None)

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Yield each task's result in order. Only a few tasks are open at once, so memory stays flat."""
        waiting: deque[Any] = deque()
        for task in tasks:
            # The first tasks run here: they also fill the compiler's cache for the workers.
            if self._pool is None and (self._count == 1 or self._time_alone < _START_UP):
                began = time.perf_counter()
                result = function(task)
                self._time_alone += time.perf_counter() - began
                yield result
                continue
            if self._pool is None:
                self._pool = _Processes(self._count)
            waiting.append(self._pool.submit(function, task))
            while len(waiting) > 4 * self._pool.size:
                yield self._pool.result(waiting.popleft())
        while waiting:
            yield self._pool.result(waiting.popleft())


class _Processes:
    """loky, unlike multiprocessing, carries classes from a notebook and needs no `__main__` guard."""

    def __init__(self, count: int | None) -> None:
        import loky

        self.size = count or loky.cpu_count()
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        executor = loky.ProcessPoolExecutor(self.size, initializer=_prepare_worker, env=one_thread)
        self.submit, self.shutdown = executor.submit, executor.shutdown

    def result(self, future: Any) -> Any:
        from loky import BrokenProcessPool

        try:
            return future.result()
        except BrokenProcessPool as error:
            raise UserError("a worker process died; did a plugin crash it, or memory run out?") from error


def _prepare_worker() -> None:

    def follow_parent(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    # Ctrl-C is the parent's to handle, a killed parent must leave no worker, and standard output is for results.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, args=(os.getppid(),), daemon=True).start()
    sys.stdout = sys.stderr
