import socket
from collections import Counter, defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import UserError
from sim import Server, ServerPlan
from sim.server.hosting import listening_address


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.integers(1, 20), st.integers(0, 1000))
def test_a_whole_rotation_is_fair(remote, seed):
    plan, dealt = ServerPlan(remote=remote, games=4 * max(remote, 8), seed=seed), defaultdict(Counter)
    for game in range(plan.games):
        deal = plan.deal(game)
        assert len(set(deal.entrants)) == 8
        assert sorted(deal.capacities) == list(plan.rules.capacities)
        for entrant, capacity in zip(deal.entrants, deal.capacities, strict=True):
            dealt[entrant][capacity] += 1
    assert all(dealt[entrant] == {300: 8, 400: 16, 500: 8} for entrant in range(remote))


@pytest.mark.parametrize(
    "values", [{"remote": -1}, {"games": 0}, {"timeout": 0}, {"seconds_per_day": float("nan")}]
)
def test_impossible_plans_are_refused(values):
    with pytest.raises(UserError):
        ServerPlan(**values)


def test_only_loopback_is_open_without_accounts():
    assert listening_address("LocalHost", has_accounts=False) == "127.0.0.1"
    assert listening_address("0.0.0.0", has_accounts=True) == "0.0.0.0"
    for host in ("0.0.0.0", "::", ""):
        with pytest.raises(UserError):
            listening_address(host, has_accounts=False)


def test_a_port_in_use_is_one_clear_error():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(UserError, match="cannot listen"):
        Server(ServerPlan(), taken.getsockname()[1])


def test_an_earlier_log_is_not_overwritten(tmp_path):
    (tmp_path / "seed1-game0001.slg.gz").touch()
    with pytest.raises(UserError, match="already exists"):
        Server(ServerPlan(seed=1, games=2, log_dir=tmp_path), port=0)
