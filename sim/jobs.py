"""A task as bytes, for another process or machine."""

from collections.abc import Callable
from typing import Any

import cloudpickle

from protocol import UserError
from strategies.lookup import describe


def pack(function: Callable[[Any], Any], task: Any) -> bytes:
    try:
        return cloudpickle.dumps((function, task))
    except Exception as error:
        raise UserError(
            f"a strategy cannot be sent to workers: {describe(error)}; put it in a file, or use one worker"
        ) from error


def run(job: bytes) -> Any:
    try:
        function, task = cloudpickle.loads(job)
    except ImportError as error:
        raise UserError(f"a worker cannot load the job: {error}; install that on all workers") from None
    return function(task)
