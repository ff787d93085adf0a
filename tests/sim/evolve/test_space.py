import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import BidBundle, UserError
from sim.evolve.space import Space
from strategies import Spec, Strategy, Vector, param


class Knobs(Strategy):
    ranged: float = param(0.5, low=0, high=2)
    bare: float = 0.4
    negative: float = -3.0
    zero: float = param(0.0, low=0)
    guarded: float = param(0.3, low=0.1, high=1e6)
    count: int = param(2, low=1, high=3)
    table: Vector = param((0.0, 1.0), low=-1, high=1)
    fixed: float = param(7.0, tune=False)
    limit: float = math.inf
    flag: bool = True

    def bid(self, reports):
        return BidBundle(self.bare)


SPEC = Spec.of(Knobs, {"ranged": 1.5})
SPACE = Space(SPEC, 2009)


def test_the_origin_is_the_spec_and_only_finite_tunable_numbers_move():
    assert [p.name for p in SPACE.parameters] == [
        "ranged",
        "bare",
        "negative",
        "zero",
        "guarded",
        "count",
        "table",
    ]
    assert SPACE.spec_at(np.zeros(8)).resolved(2009) == SPEC.resolved(2009)


def test_a_step_is_a_share_of_the_range_or_else_a_factor():
    values = SPACE.spec_at(np.full(8, 0.15)).values
    factor = math.exp(0.45)
    assert [values[name] for name in ("ranged", "bare", "negative", "guarded", "count")] == pytest.approx(
        [1.8, 0.4 * factor, -3 / factor, 0.3 * factor, 3]
    )


def test_the_bounds_are_the_declared_ranges():
    low, high = (SPACE.spec_at(bound).values for bound in (SPACE.bounds[0], np.minimum(SPACE.bounds[1], 9)))
    assert (low["ranged"], high["ranged"], low["guarded"], low["zero"]) == pytest.approx((0, 2, 0.1, 0))
    assert (SPACE.bounds[0] < SPACE.bounds[1]).all()


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.floats(-1e3, 1e3), min_size=8, max_size=8))
def test_every_point_is_a_valid_spec_and_bare_numbers_keep_their_sign(point):
    values = SPACE.spec_at(np.array(point)).values
    assert values["negative"] < 0 < values["bare"] < math.inf
    assert values["count"] in (1, 2, 3)


def test_named_parameters_alone_are_tuned():
    assert [p.name for p in Space(SPEC, 2009, ["FIXED", "bare"]).parameters] == ["bare", "fixed"]


@pytest.mark.parametrize(
    ("spec", "names", "cause"),
    [
        (SPEC, ["bar"], "did you mean 'bare'"),
        (SPEC, ["flag"], "not a float"),
        (SPEC, ["limit"], "finite value"),
        ("fsm:encoding=paper", ["memory"], "no use of it"),
        ("dummy", [], "declares no"),
    ],
)
def test_what_cannot_be_tuned_is_refused(spec, names, cause):
    with pytest.raises(UserError, match=cause):
        Space(Spec.parse(spec), 2009, names)
