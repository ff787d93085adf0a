import pytest

from protocol import BidBundle, Rules
from sim import check_strategy, watchdog
from sim.batch import play_out
from sim.market import Market
from strategies import Spec, Strategy
from strategies.players import BatchPlayer

SHORT = Rules.of(2009, {"game.length": 50})


class Stuck(Strategy):
    def bid(self, reports):
        while reports.day == 2 and self.game.capacity == 300:
            try:  # noqa: SIM105
                sum(range(100))
            except Exception:
                pass
        return BidBundle(0.5)


class StuckInStart(Stuck):
    batched = True

    def start(self):
        while (self.game.capacity == 300).any():
            pass

    def bid(self, reports):
        return BidBundle(0.5)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE", 0.6)


@pytest.mark.parametrize(("strategy", "day"), [(Stuck, 2), (StuckInStart, 0)])
def test_a_hung_entrant_forfeits_that_game_alone(strategy, day, capsys):
    specs, capacities = [Spec.parse(strategy), Spec.parse("dummy")], [[400] * 8, [300] * 8, [500] * 8]
    batch = play_out(lambda: Market(SHORT, 1, range(3), capacities), specs, [0] + [1] * 7, forfeit=True)
    [forfeit] = batch.forfeits
    assert (forfeit.game, forfeit.day, forfeit.seat) == (1, day, 0)
    assert "still busy after 0.6 s (test_watchdog.py, line" in forfeit.cause
    assert f"Interrupted {strategy.__name__}" in capsys.readouterr().err
    assert isinstance(batch.players[1][1], BatchPlayer), "the sound rivals stay batched"


def test_the_check_names_the_line_that_hangs():
    with pytest.raises(AssertionError, match=r"on day 2: .*still busy .*test_watchdog.py, line"):
        check_strategy(Stuck)
