import gc
import types

import numpy as np
import pytest

from protocol import BidBundle, DailyReports, GameInfo, Rules
from sim import Market, simulate
from sim.batch import Batch, play_out
from strategies import Spec, Strategy
from strategies.streams import Streams

SEED = 987654321


def reachable(roots):
    """Every object that attributes, containers, closures or an array's base lead to."""
    seen, waiting = {}, list(roots)
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, type | types.ModuleType):
            continue
        seen[id(item)] = item
        if isinstance(item, types.FunctionType):
            waiting += [cell.cell_contents for cell in item.__closure__ or ()]
        else:
            waiting += [*gc.get_referents(item), *([item.base] if isinstance(item, np.ndarray) else ())]
    return list(seen.values())


@pytest.mark.parametrize("is_batched", [False, True])
@pytest.mark.parametrize("isolated", [False, True])
def test_nothing_handed_to_a_strategy_leads_to_hidden_state(is_batched, isolated):
    handed = {}

    class Spy(Strategy):
        batched = is_batched

        def bid(self, reports):
            self.rng.random()
            handed.setdefault(self, [self]).append(reports)
            return BidBundle(0.5)

    market = Market(Rules(), SEED, [0, 1])
    batch = Batch(market, [Spec.parse(Spy), Spec.parse("dummy")], [0, 0, 1, 1, 1, 1, 1, 1], [0] * isolated)
    for _ in range(4):
        batch.step()
    secrets = [item for item in reachable([market]) if isinstance(item, np.ndarray)]
    assert any(array is market.hidden for array in secrets)
    hidden_numbers = {SEED, *market.hidden.key.tolist(), *market.hidden.effect.ravel().tolist()}
    assert len(handed) == (1 if is_batched and not isolated else 4)
    for roots in handed.values():
        items = reachable(roots)
        ours = {type(i) for i in items if type(i).__module__.startswith(("sim", "protocol", "strategies"))}
        assert ours <= {GameInfo, DailyReports, Streams}
        assert not hidden_numbers & {item for item in items if isinstance(item, int | float)}
        for array in (item for item in items if isinstance(item, np.ndarray)):
            assert not any(np.may_share_memory(array, secret) for secret in secrets)
            assert array.base is None or array.base.size == array.size  # no view into other seats' rows
            assert not hidden_numbers & set(array.ravel().tolist())
        secrets += [item for item in items if isinstance(item, np.ndarray)]


@pytest.mark.parametrize("is_batched", [False, True])
def test_scribbling_on_what_it_is_handed_changes_no_result(is_batched):
    class Vandal(Strategy):
        batched = is_batched

        def bid(self, reports):
            for value in (*vars(reports).values(), *vars(self.game).values()):
                if isinstance(value, np.ndarray):
                    value[...] = 0
            return BidBundle(0.5)

    mine, tidy = (simulate([s, s, "value"], 2, 1, workers=1) for s in (Vandal, "constant:bid=0.5"))
    np.testing.assert_array_equal(mine.mean, tidy.mean)


@pytest.mark.parametrize("bad", [lambda: 1 / 0, lambda: BidBundle(np.nan), lambda: BidBundle(9.0, "tv")])
def test_a_failing_row_bids_nothing_and_spares_the_others(bad):
    class Fragile(Strategy):
        last_day: int = 99
        fails: bool = False

        def bid(self, reports):
            if reports.day <= self.last_day:
                return BidBundle(0.5)
            return bad() if self.fails else BidBundle(0.0)

    def play(fails):
        specs = [Spec.of(Fragile, {"last_day": day, "fails": fails}) for day in (3, 99)]
        return play_out(lambda: Market(Rules(), 1, [0]), specs, [1, 0, 1, 0, 1, 1, 1, 1], forfeit=True)

    failed, quit = play(True), play(False)
    assert [(forfeit.day, forfeit.seat) for forfeit in failed.forfeits] == [(4, 1), (4, 3)]
    np.testing.assert_array_equal(failed.market.totals, quit.market.totals)


def test_each_row_draws_from_its_own_stream():
    streams, highs = Streams([1, 2, 3]), np.array([[1.0], [10.0], [100.0]])
    first, second = streams.random(), streams.uniform(0, high=highs, size=16)
    assert (first.shape, second.shape) == ((3, 1), (3, 16))
    alone = np.random.default_rng(3)
    assert first[2, 0] == alone.random()
    np.testing.assert_array_equal(second[2], alone.uniform(0, 100, 16))
