import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sim.tournament import luck
from sim.tournament.luck import Scores, fit

TRUTH = np.array([70_000, 66_000, 60_000])


def made_up(rng, games):
    """Entrants hold several seats, and each game has luck that all seats, or one entrant's, share."""
    entrant = np.tile([0, 0, 0, 0, 1, 1, 1, 2], (games, 1))
    capacity = rng.permuted(np.tile([300, 300, 400, 400, 400, 400, 500, 500], (games, 1)), axis=1)
    maker = rng.integers(3, size=(games, 8))
    rivals = (maker[:, :, None] == maker[:, None, :]).sum(axis=2) - 1
    noise = rng.normal(0, 4000, (games, 1)) + rng.normal(0, 3000, (games, 3))[:, entrant[0]]
    noise += rng.normal(0, 2000, (games, 8))
    profit = TRUTH[entrant] + 110 * (capacity - 400) - 4000 * (rivals - 7 / 3) + noise
    return Scores(np.arange(games).repeat(8), *(each.ravel() for each in (entrant, capacity, rivals, profit)))


@pytest.mark.parametrize("kind", ["own", "shared", "none"])
def test_intervals_cover_although_seats_of_a_game_are_not_independent(kind):
    rng = np.random.default_rng(1)
    hits = []
    for _ in range(600):
        found = fit(made_up(rng, 32), 400, kind)
        estimates = (found.mean(0), found.mean(2), found.difference(0, 1), found.ratio(2, 0))
        truths = (70_000, 60_000, 4000, 6 / 7)
        hits.append([e.low <= truth <= e.high for e, truth in zip(estimates, truths, strict=True)])
    assert np.mean(hits, axis=0) == pytest.approx(0.95, abs=0.025)


def test_the_2009_finalists_match_an_ordinary_least_squares_fit():
    table = pd.read_csv(Path(__file__).parents[2] / "fixtures" / "champions-2009-games.csv")
    rivals = table.groupby(["game", "manufacturer_specialty"]).seat.transform("size") - 1
    entrant, _ = pd.factorize(table.agent)
    columns = (table.game, entrant, table.capacity, rivals, table.profit)
    found = fit(Scores(*map(np.asarray, columns)), 400, "shared")
    design = np.column_stack([np.eye(4)[entrant], table.capacity - 400, rivals - 7 / 3])
    assert [*found.profit, *found.slopes[0]] == pytest.approx(np.linalg.lstsq(design, table.profit)[0])
    assert found.profit == pytest.approx([80_175, 75_293, 74_131, 71_157], abs=10)


def test_without_luck_a_difference_is_the_paired_t_interval():
    profits = np.random.default_rng(2).normal(1000, 300, (15, 2))
    alike = np.full(30, 400), np.full(30, 2)
    found = fit(Scores(np.arange(15).repeat(2), np.tile([0, 1], 15), *alike, profits.ravel()), 400, "shared")
    assert found.difference(0, 1)[1:] == pytest.approx(stats.ttest_rel(*profits.T).confidence_interval())


@pytest.mark.parametrize("kind", ["own", "shared"])
def test_chunks_do_not_change_the_fit(monkeypatch, kind):
    scores = made_up(np.random.default_rng(3), 50)
    whole = fit(scores, 400, kind)
    monkeypatch.setattr(luck, "_CHUNK", 21)
    assert fit(scores, 400, kind).covariance == pytest.approx(whole.covariance)


def test_one_game_gives_no_interval():
    found = fit(made_up(np.random.default_rng(4), 1), 400, "none")
    assert all(math.isnan(e.low) for e in (found.mean(0), found.difference(0, 1), found.ratio(0, 1)))


def test_a_ratio_needs_a_profit_to_divide_by():
    scores = made_up(np.random.default_rng(5), 20)
    scores.profit[scores.entrant == 1] -= 100_000
    scores.profit[scores.entrant == 2] -= scores.profit[scores.entrant == 2].mean() - 1
    found = fit(scores, 400, "none")
    assert math.isnan(found.ratio(0, 1).value)
    assert found.ratio(0, 2).value > 0 and math.isnan(found.ratio(0, 2).high)
