import os
import threading
import time
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest

from protocol import UserError
from sim import simulate, workers
from sim.workers import Workers

PACER = str(Path(__file__).parents[2] / "examples" / "pacer.py")


@pytest.fixture
def eager(monkeypatch):
    monkeypatch.setattr(workers, "_START_UP", 0)


def test_one_worker_or_a_short_job_stays_in_this_process(monkeypatch):
    monkeypatch.setattr(workers, "_START_UP", 600)
    for size in (1, 2):
        with Workers(size) as pool:
            assert list(pool.map(lambda task: (task, os.getpid()), [None, 1])) == [
                (None, os.getpid()),
                (1, os.getpid()),
            ]


def test_workers_start_during_a_long_first_task_and_keep_order_and_pace(eager, tmp_path):
    def work(task):
        (tmp_path / str(task)).touch()
        deadline = time.monotonic() + 120
        while task == 0 and not (tmp_path / "1").exists() and time.monotonic() < deadline:
            time.sleep(0.01)
        if task == 50:
            raise UserError("task 50 is wrong")
        return task, (tmp_path / "1").exists(), os.getpid()

    tasks = count()
    with Workers(2) as pool:
        numbers, overlapped, pids = zip(*islice(pool.map(work, tasks), 20), strict=True)
        assert numbers == tuple(range(20)) and overlapped[0] and os.getpid() not in pids[1:]
        assert next(tasks) < 30
        with pytest.raises(UserError, match="task 50 is wrong"):
            list(pool.map(work, [50]))
        with pytest.raises(UserError, match="worker process died"):
            list(pool.map(os._exit, [1] * 20))


def test_a_task_that_cannot_travel_names_the_cause(eager):
    lock = threading.Lock()
    with Workers(2) as pool, pytest.raises(UserError, match=r"cannot be sent to workers: .*lock"):
        list(pool.map(lambda task: time.sleep(0.05) or lock.locked(), range(1000)))


def test_results_do_not_depend_on_workers(eager):
    one, two = (simulate([PACER, "fsm"], 40, 3, workers=size) for size in (1, 2))
    np.testing.assert_array_equal([one.mean, one.sd], [two.mean, two.sd])


@pytest.mark.parametrize("size", [0, -1, 10**6])
def test_impossible_counts_are_refused(size):
    with pytest.raises(UserError, match="workers is"):
        Workers(size)
