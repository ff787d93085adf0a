"""The simulator against measurements of the official engine."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from protocol import FOCUS_LEVEL, Rules
from sim import Market
from sim.batch import Batch
from strategies import Spec

SCENARIOS = {
    s["name"]: s for s in json.loads((Path(__file__).parents[1] / "fixtures/conformance.json").read_text())
}
FIGURES = ("impressions", "clicks", "cost", "conversions", "revenue", "promoted_impressions")
GAMES = 192
each_scenario = pytest.mark.parametrize("name", SCENARIOS)


@cache
def played(name):
    """By figure: each game's and seat's value, split by focus level."""
    scenario = SCENARIOS[name]
    keys = ("bid", "ad", "query_limit", "campaign_limit")
    specs = [Spec.of(seat["strategy"], {k: seat[k] for k in keys if k in seat}) for seat in scenario["seats"]]
    market = Market(Rules.of(int(scenario["rules"]), scenario["overrides"]), 1, range(GAMES))
    batch, sums = Batch(market, specs, np.arange(8)), {}
    while not market.over:
        batch.step()
        reports = market.reports(np.arange(8 * GAMES))
        told = reports.positions[:, 0]
        today = {name: getattr(reports, name) for name in (*FIGURES, "position_sum")}
        today |= {"told": np.nan_to_num(told), "days_told": 1 * ~np.isnan(told)}
        sums = {key: sums.get(key, 0) + value for key, value in today.items()}
    sums["profit"] = sums["revenue"] - sums["cost"]
    return {key: (value @ np.eye(3)[FOCUS_LEVEL]).reshape(GAMES, 8, 3) for key, value in sums.items()}


def official(name, statistic, figure):
    return np.array([seat[statistic][figure] for seat in SCENARIOS[name]["seats"]])


def assert_agrees(name, ours, theirs, their_sd):
    error = np.sqrt(their_sd**2 / SCENARIOS[name]["games"] + ours.var(axis=0) / GAMES)
    np.testing.assert_array_less(
        np.abs(ours.mean(axis=0) - theirs), 4 * error + 0.005 * np.abs(theirs) + 0.06
    )


@each_scenario
def test_mean_totals(name):
    for figure in ("profit", *FIGURES):
        ours = played(name)[figure].sum(axis=-1)
        assert_agrees(name, ours, official(name, "mean", figure), official(name, "sd", figure))


@each_scenario
def test_split_by_focus_level(name):
    for figure in FIGURES:
        ours = played(name)[figure]
        theirs = official(name, "mean_by_focus_level", figure)
        if "dummies" in name:  # alike but for luck, which is too skewed to test seat by seat
            ours, theirs = ours.mean(axis=1), theirs.mean(axis=0)
        assert_agrees(name, ours, theirs, ours.std(axis=0))


@each_scenario
def test_spread_from_game_to_game(name):
    # A deviation measured on 16 games is itself uncertain by 18%, so seats are pooled.
    for figure in ("profit", *FIGURES[:5]):
        theirs = official(name, "sd", figure)
        ratios = played(name)[figure].sum(axis=-1).std(axis=0)[theirs > 1] / theirs[theirs > 1]
        assert 0.7 < np.median(ratios) < 1.4, figure


@pytest.mark.parametrize("name", [name for name in SCENARIOS if "positions" in SCENARIOS[name]["seats"][0]])
def test_reported_positions(name):
    ours = {key: value.sum(axis=-1) for key, value in played(name).items()}
    for figure, values in (
        ("own_mean_per_impression", ours["position_sum"] / ours["impressions"]),
        ("mean_shown_to_rivals", ours["told"] / ours["days_told"]),
        ("query_days_shown_to_rivals", ours["days_told"]),
    ):
        assert_agrees(name, values, official(name, "positions", figure), values.std(axis=0))
