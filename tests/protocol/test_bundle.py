import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protocol import EXACT_ADS, Ad, BidBundle, BundleError, Query


def test_single_values_fill_every_query():
    bundle = BidBundle(1, Ad.PG_TV, campaign_limit=np.array([50.0])).checked()
    assert bundle.bids.tolist() == [1.0] * 16
    assert bundle.ads.tolist() == [3] * 16
    assert bundle.query_limits.tolist() == [math.inf] * 16
    assert bundle.campaign_limit == 50.0 and type(bundle.campaign_limit) is float


def test_a_batch_takes_columns_rows_and_tables():
    bundle = BidBundle(np.array([[1.0], [2.0]]), EXACT_ADS, [5] * 16, np.array([[7], [8]])).checked(2)
    assert bundle.bids[:, 15].tolist() == [1, 2]
    assert (bundle.ads == EXACT_ADS).all() and bundle.ads.shape == (2, 16)
    assert bundle.row(1).campaign_limit == 8


def test_the_result_is_a_copy():
    bids = np.ones(16)
    bundle = BidBundle(bids).checked()
    bids[:] = -1
    assert bundle.bids.min() == 1


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"bids": np.ones(9)}, r"bids must be one value or of shape \(16,\), not shape \(9,\)"),
        ({"bids": np.ones((16, 1))}, "shape"),
        ({"bids": [[1, 2], [3]]}, "shape"),
        ({"bids": "0.3"}, "bids must be a number"),
        ({"bids": None}, "bids must be a number"),
        ({"bids": {Query.TV: 1.0}}, "bids must be a number"),
        ({"bids": 1j}, "bids must be a number"),
        ({"bids": 10**400}, "bids must be a number"),
        ({"bids": math.inf}, "finite"),
        ({"bids": [1] * 10 + [math.nan] + [0] * 5}, "is nan on query 'pg tv'"),
        ({"ads": 1.5}, "whole numbers"),
        ({"ads": Ad.NONE}, "Ad.GENERIC or a product's ad"),
        ({"ads": Ad.UNKNOWN}, "Ad.GENERIC or a product's ad"),
        ({"query_limits": -1}, "query_limits must be 0 or more"),
        ({"campaign_limit": math.nan}, "math.inf for no limit"),
        ({"campaign_limit": np.ones(16)}, "campaign_limit must be one value"),
    ],
)
def test_nonsense_is_named(fields, message):
    with pytest.raises(BundleError, match=message):
        BidBundle(**{"bids": 1.0} | fields).checked()


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 39), st.integers(0, 15), st.floats())
def test_any_one_bad_bid_is_found_with_its_row(row, query, bid):
    bids = np.ones((40, 16))
    bids[row, query] = bid
    if 0 <= bid <= 1_000_000:
        assert BidBundle(bids).checked(40).bids[row, query] == bid
    else:
        with pytest.raises(BundleError) as error:
            BidBundle(bids).checked(40)
        assert error.value.row == row
