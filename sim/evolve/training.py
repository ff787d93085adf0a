"""Running a search, and keeping its folder up to date."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sim.evolve import run_folder
from sim.evolve.checkpoint import Checkpoint
from sim.evolve.cma_search import CmaSearch
from sim.evolve.paper_search import PaperSearch
from sim.evolve.plan import Plan, plan_run
from sim.evolve.run_folder import BEST, CHECKPOINT, FILES, LATEST, TrainingRun, read_training_run
from sim.evolve.search import Generation, Search
from sim.evolve.settings import DefaultSettings, PaperSettings
from sim.workers import Workers
from strategies.spec import SpecLike

#: Seconds between checkpoints, which is about as much work as a killed run loses.
SAVE_INTERVAL = 2.0
Progress = Callable[[int], object]


def train(
    strategy: SpecLike | None = None,
    *,
    out: Path | str,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    **options: Any,
) -> TrainingRun:
    """Train `strategy` (default: `fsm`), and leave the winner in `out/best.json`.

    The options are those of `tacaa evolve`: preset, generations, seed, rules (a `Rules`), population, games,
    final_games, resume and overwrite; for the default preset rivals, tune, from_defaults, step, champions and
    dummies; for the paper preset runs and min_diversity. `progress` is called with 1 after each generation.
    """
    return run_plan(plan_run(out, strategy=strategy, **options), workers, scheduler, progress)


def run_plan(
    plan: Plan, workers: int | None, scheduler: str | None, progress: Progress | None
) -> TrainingRun:
    checkpoint = Checkpoint(plan.out / CHECKPOINT, plan.fingerprint, plan.resumed)
    with Workers(workers, scheduler) as pool:
        search: Search
        if isinstance(plan.settings, PaperSettings):
            search = PaperSearch(plan.settings, plan.start, checkpoint, pool)
        else:
            assert isinstance(plan.settings, DefaultSettings)
            search = CmaSearch(plan.settings, plan.start, plan.field, checkpoint, pool)
        keeper = _Keeper(plan, search, checkpoint)
        try:
            for rows in search.generations():
                keeper.history += rows
                if checkpoint.unsaved and time.monotonic() >= keeper.due:
                    keeper.save()
                if progress:
                    progress(1)
            keeper.finish()
        finally:
            if checkpoint.unsaved and keeper.history:
                keeper.save()
    return read_training_run(plan.out)


class _Keeper:
    """Writes nothing before the first generation is through, so a run that cannot start replaces nothing."""

    def __init__(self, plan: Plan, search: Search, checkpoint: Checkpoint) -> None:
        self._plan, self._search, self._checkpoint = plan, search, checkpoint
        self._year = plan.settings.rules["year"]
        self._about = {"settings": plan.settings.model_dump(), "field": [rival.text for rival in plan.field]}
        self._record = {**self._about, "base": str(plan.base), "fingerprint": plan.fingerprint}
        self._claimed = False
        self.history: list[Generation] = []
        self.due = 0.0

    def save(self) -> None:
        began, out = time.monotonic(), self._plan.out
        if not self._claimed:
            for name in () if self._plan.resumed else FILES:
                (out / name).unlink(missing_ok=True)
            run_folder.write_record(out, self._record | {"result": None})
            self._claimed = True
        self._checkpoint.save()
        run_folder.write_history(out, self.history)
        run_folder.write_spec(out / LATEST, self._search.leader(), self._year, **self._about)
        # The files grow with the run; writing them must stay a small part of its time.
        self.due = time.monotonic() + max(SAVE_INTERVAL, 20 * (time.monotonic() - began))

    def finish(self) -> None:
        search, out = self._search, self._plan.out
        winner, fitness = search.winner()
        self.save()
        result = {"generations": self.history[-1].generation, "games": search.games, "best_fitness": fitness}
        if search.positions is not None:
            run_folder.write_positions(out, search.positions)
        run_folder.write_spec(out / BEST, winner, self._year, **self._about, **result)
        run_folder.write_record(out, self._record | {"result": result})
        (out / LATEST).unlink()
