import pytest

from protocol import UserError
from sim import read_results

FRAIL = """
from protocol import BidBundle
from strategies import Strategy

class Frail(Strategy):
    def bid(self, reports):
        return BidBundle(0.5 if reports.day < 3 else -1)
"""


def test_a_series_is_ranked_like_a_tournament(host, tmp_path):
    plugin, out = tmp_path / "frail.py", tmp_path / "out"
    plugin.write_text(FRAIL)
    hosted = host(remote=2, seats=["value", str(plugin)], games=4, out=out)
    hosted.connect().enter("ann").play_on()
    hosted.connect().enter("value").play_on()
    games = hosted.games()

    results = read_results(out)
    seats = [seat for game in games for seat in game.advertisers]
    for key in ("profit", "clicks"):
        assert list(results.seats()[key]) == pytest.approx([seat.totals[key] for seat in seats], abs=0.01)
    assert list(results.seats().missed_days) == [seat.missed_days for seat in seats]
    ranking = results.ranking.set_index("name")
    assert dict(ranking.seats) == {"ann": 4, "value (remote)": 4, "value": 4, str(plugin): 4, "dummy": 16}
    assert dict(results.queries.groupby("name").cost.sum()) == pytest.approx(dict(ranking.cost), abs=0.05)
    assert list(results.forfeits().day) == [3] * 4 and ranking.forfeits[str(plugin)] == 4
    assert (out / "ranking.csv").exists()
    with pytest.raises(UserError, match="already holds results"):
        host(out=out)
