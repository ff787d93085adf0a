"""A Dask cluster as a pool for `Workers`. Tasks are pure, so Dask may repeat those of a lost worker."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import cloudpickle
from distributed import Client, Future, KilledWorker, TimeoutError

from protocol import VERSION, UserError
from sim import jobs

#: How often, in seconds, to ask the scheduler for its workers.
_RECOUNT = 2.0
CONNECT_SECONDS = 10


class _Client(Client):
    def start(self, **options: Any) -> None:
        try:
            super().start(**options)
        except BaseException:
            self.close()  # left half open, it would hold up the interpreter's exit
            raise


class Cluster:
    """A connection to the scheduler at `address`. TLS settings come from Dask's own configuration."""

    def __init__(self, address: str) -> None:
        if not address.strip():
            raise UserError("the scheduler's address is empty; write it as in tcp://127.0.0.1:8786")
        self._address = address
        self._threads, self._counted = 0, -_RECOUNT
        self._said_idle = False
        # The client logs a traceback for each failure that it also raises.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            self._client = _Client(address, timeout=CONNECT_SECONDS, set_as_default=False, name="tacaa")
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            reason = " ".join(str(error.__cause__ or error).split())
            raise UserError(f"cannot connect to the Dask scheduler at {address}: {reason}") from error

    @property
    def size(self) -> int:
        """How many tasks can run at once. Workers may come and go."""
        if time.monotonic() - self._counted >= _RECOUNT:
            with self._connected():
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return max(self._threads, 1)

    def submit(self, function: Callable[[Any], Any], task: Any) -> Future:
        # As bytes, the task is not searched for Dask's own keys, and the scheduler never loads a plugin.
        job = jobs.pack(function, task)
        with self._connected():
            return self._client.submit(play, VERSION, job, pure=False)

    def result(self, future: Future) -> Any:
        while not future.done():
            try:
                with self._connected():
                    future.exception(timeout=_RECOUNT)
            except TimeoutError:
                if self.size and not self._threads and not self._said_idle:
                    self._said_idle = True
                    print(f"Waiting for a worker: start `dask worker {self._address}`.", file=sys.stderr)
        with self._connected():
            failed, value = cloudpickle.loads(future.result())
        if failed:
            raise value
        return value

    def shutdown(self, kill_workers: bool = False) -> None:
        """Withdraw our tasks. The cluster is not ours, so its workers always stay."""
        self._client.close()

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except TimeoutError:
            raise
        except KilledWorker as error:
            raise UserError(
                "one task killed several workers in turn; did a plugin crash them, or memory run out?"
            ) from error
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise UserError(f"lost the Dask scheduler at {self._address}") from error
            reason = " ".join(str(error).split())
            raise UserError(f"the cluster cannot run tacaa; is it installed there? {reason:.200}") from error


def play(version: str, job: bytes) -> bytes:
    """Runs on a worker. A task's own failure comes back as a value, to tell it from the cluster's."""
    try:
        if version != VERSION:
            raise UserError(f"a worker has tacaa {VERSION}, but this is {version}; install the same on all")
        return cloudpickle.dumps((False, jobs.run(job)))
    except Exception as error:
        return cloudpickle.dumps((True, error))
