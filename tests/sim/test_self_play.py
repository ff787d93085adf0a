import numpy as np
import pytest

from protocol import BidBundle, Rules, UserError
from sim import SPARRING_FIELD, Market, play_games, simulate
from sim.batch import play_out
from strategies import Spec, Strategy

SHORT = Rules.of(2009, {"game.length": 100})


class FailsWhenLarge(Strategy):
    def bid(self, reports):
        if reports.day == 3 and np.any(self.game.capacity == 500):
            raise ValueError("too large")
        return BidBundle(0.5)


class FailsInBatch(FailsWhenLarge):
    batched = True


def test_a_game_depends_on_its_seed_and_number_alone():
    specs = [Spec.parse(spec) for spec in ("value", *SPARRING_FIELD)]
    together = play_out(lambda: Market(SHORT, 7, range(12)), specs, np.arange(8)).market.totals
    alone = play_out(lambda: Market(SHORT, 7, [9]), specs, np.arange(8)).market.totals
    assert (together[9] == alone[0]).all()
    assert (together[8] != together[9]).any()


def test_the_summary_is_that_of_the_games():
    totals = np.array([game.totals for game in play_games(["value"], 150, 3, SHORT, workers=1)])
    summary = simulate(["value"], 150, 3, SHORT, workers=1)
    assert summary.seats == ("value", *["dummy"] * 7)
    np.testing.assert_allclose(summary.mean, totals.mean(axis=0))
    np.testing.assert_allclose(summary.sd, totals.std(axis=0, ddof=1))


@pytest.mark.parametrize("strategy", [FailsWhenLarge, FailsInBatch])
def test_a_failure_names_the_seat_seed_and_day(strategy):
    first = np.flatnonzero(Market(SHORT, 11, range(20)).hidden.capacity[:, 1] == 500)[0]
    with pytest.raises(
        UserError, match=rf"seat 2 .* day 3 of game {first} with seed 11: ValueError: too large"
    ):
        simulate(["dummy", strategy], 20, 11, SHORT, workers=1)


def test_a_forfeit_costs_only_the_games_that_failed():
    specs = [Spec.parse(FailsInBatch), Spec.parse("dummy")]
    batch = play_out(lambda: Market(SHORT, 11, range(20)), specs, [0] + [1] * 7, forfeit=True)
    large = np.flatnonzero(batch.market.hidden.capacity[:, 0] == 500)
    assert [forfeit.game for forfeit in batch.forfeits] == large.tolist() != []


def test_the_sparring_field_trades_like_the_finalists():
    result = simulate([*SPARRING_FIELD, "sparring:style=steady"], 128, 1, workers=1)
    _, _, clicks, cost, sales, revenue = result.mean[[1, 3, 5]].T
    # AstonTAC, QuakTAC and EPFL on the official engine.
    np.testing.assert_allclose(result.profit[[1, 3, 5]], [75_615, 74_780, 70_255], rtol=0.07)
    np.testing.assert_allclose(sales, [7404, 7997, 6957], rtol=0.07)
    np.testing.assert_allclose(revenue / sales, [14.1, 12.4, 12.2], rtol=0.04)
    np.testing.assert_allclose(cost / clicks, [0.53, 0.34, 0.25], rtol=0.12)
