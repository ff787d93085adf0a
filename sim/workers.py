"""Running tasks in order: in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from itertools import islice
from typing import Any, Self

from protocol import UserError
from protocol.extras import needs_extra
from sim import jobs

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
            with needs_extra("cluster"):
                from sim.cluster import Cluster

            self._pool = Cluster(scheduler)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._pool is not None:
            self._pool.shutdown(kill_workers=failure is not None)

    def map[Task, Result](
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[Result]:
        """Yield each task's result in order. Only a few tasks are open at once, so memory stays flat."""
        tasks = iter(tasks)
        waiting: deque[Any] = deque()

        def hand_out() -> None:
            for task in tasks:
                if self._pool is None:
                    self._pool = _Processes(self._count or 1)
                waiting.append(self._pool.submit(function, task))
                if len(waiting) >= 4 * self._pool.size:
                    return

        # The first tasks run here: a short job needs no workers, and a long one fills the compiler's cache.
        while self._pool is None and (head := list(islice(tasks, 1))):
            with nullcontext() if self._count == 1 else self._if_slow(hand_out):
                result = function(head[0])
            yield result
        if self._pool is not None:
            hand_out()
        while waiting:
            yield self._pool.result(waiting.popleft())
            hand_out()

    @contextmanager
    def _if_slow(self, start_workers: Callable[[], None]) -> Iterator[None]:
        """Call `start_workers` from a thread as soon as the job proves long, even in mid-task."""
        finished = threading.Event()

        def watch() -> None:
            if not finished.wait(_START_UP - self._time_alone):
                import loky
                from numba.core.compiler_lock import global_compiler_lock

                self._count = self._count or loky.cpu_count()
                # Workers that started during a compilation would each repeat it.
                with global_compiler_lock:
                    if self._count > 1:
                        start_workers()

        began = time.perf_counter()
        with ThreadPoolExecutor(1) as thread:
            watcher = thread.submit(watch)
            try:
                yield
            finally:
                finished.set()
        watcher.result()
        self._time_alone += time.perf_counter() - began


class _Processes:
    """loky, unlike multiprocessing, carries classes from a notebook and needs no `__main__` guard."""

    def __init__(self, count: int) -> None:
        import loky

        self.size = count
        one_thread = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
        executor = loky.ProcessPoolExecutor(self.size, initializer=_prepare_worker, env=one_thread)
        self._executor, self.shutdown = executor, executor.shutdown

    def submit(self, function: Callable[[Any], Any], task: Any) -> Any:

        with _alive():
            return self._executor.submit(jobs.run, jobs.pack(function, task))

    def result(self, future: Any) -> Any:
        with _alive():
            return future.result()


@contextmanager
def _alive() -> Iterator[None]:
    from loky import BrokenProcessPool

    try:
        yield
    except BrokenProcessPool as error:
        raise UserError("a worker process died; did a plugin crash it, or memory run out?") from error


def end_with_parent() -> None:
    """Have this process exit once its parent is gone, even from a strategy's endless loop."""

    def follow(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    threading.Thread(target=follow, args=(os.getppid(),), daemon=True).start()


def _prepare_worker() -> None:
    # Ctrl-C is the parent's to handle, and stdout is for results.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    end_with_parent()
