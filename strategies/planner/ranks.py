"""Estimation: what one day's positions and prices say about the rivals' bids.

A rival's threshold on a query is the log of the bid that we need to pass it. A page orders the thresholds,
our bid and the reserve, and our price is the threshold just below us. Expectation propagation (Minka, 2001)
turns these facts into one Gaussian observation per rival.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from protocol.queries import N_QUERIES, N_SEATS, Floats
from strategies.compiled import entry, kernel

_US, _RESERVE, _PRICE = 0, N_SEATS, N_SEATS + 1  # nodes; the rivals are 1 to 7
_NODES, _MAX_FACTS = N_SEATS + 2, 2 * N_SEATS + 2
_TRUSTED = 0.98  # drop-outs can jumble average positions, so no order is taken as certain
_BRIEF = 0.02  # the share of the day that we credit to an ad that ran but escaped the sample

_PAGE = np.dtype(
    [
        *((name, "f8", _NODES) for name in ("precision", "shift", "odds")),
        ("order", "i8", N_SEATS),
        ("facts", "i8"),
        ("nodes", "i8", (_MAX_FACTS, 2)),  # the upper and the lower
        ("trust", "f8", _MAX_FACTS),
        ("sent", "f8", (_MAX_FACTS, 2, 2)),  # each fact's precision and shift, to each of its nodes
    ],
    align=True,
)


class Evidence(NamedTuple):
    """By game, advertiser (we are 0) and query."""

    precision: Floats  # of the observed threshold; 0 if nothing was learnt
    pull: Floats  # precision times the observation's distance from the prior mean
    presence: Floats  # the share of the day that the ad was in the running; NaN if nothing shows it


class Page(NamedTuple):
    """The day's reports and our prior beliefs, by game, advertiser (we are 0) and query."""

    positions: Floats
    ads: Any
    mean: Floats  # ours is our log bid
    variance: Floats
    presence: Floats
    price: Floats  # by game and query: log cost per click, NaN unless a rival may have set it
    reserve: Floats  # by game and query


def read_pages(pages: Page, slots: int) -> Evidence:
    evidence = Evidence(*np.zeros((3, *pages.mean.shape)))
    _read_pages(pages, slots, evidence, np.zeros(1, _PAGE))
    return evidence


@kernel
def _add_fact(page: Any, upper: int, lower: int, trust: float) -> None:
    page.nodes[page.facts, 0], page.nodes[page.facts, 1] = upper, lower
    # Facts about our own bid are the only anchor, so no surprise may explain them away.
    page.trust[page.facts] = 1.0 if upper == _US or lower == _US else trust
    for side in range(2):
        page.sent[page.facts, side, 0] = page.sent[page.facts, side, 1] = 0.0
    page.facts += 1


@kernel
def _weigh_fact(page: Any, fact: int) -> None:
    upper, lower, trust = page.nodes[fact, 0], page.nodes[fact, 1], page.trust[fact]
    upper_variance = 1.0 / (page.precision[upper] - page.sent[fact, 0, 0])
    lower_variance = 1.0 / (page.precision[lower] - page.sent[fact, 1, 0])
    upper_mean = (page.shift[upper] - page.sent[fact, 0, 1]) * upper_variance
    lower_mean = (page.shift[lower] - page.sent[fact, 1, 1]) * lower_variance
    scale = 1.0 / math.sqrt(upper_variance + lower_variance + 1e-4)
    # A logistic curve stands in for the normal one: it is cheaper, and forgives a wild bid.
    lead = 1.7 * (upper_mean - lower_mean) * scale
    holds = 1.0 / (1.0 + math.exp(min(-lead, 30.0)))
    likelihood = 1.0 - trust + trust * holds
    page.odds[lower] = trust * holds / likelihood
    slope = 1.7 * page.odds[lower] * (1.0 - holds)
    bend = min(max(slope * (slope + 1.7 * (2.0 * holds - 1.0)), 0.0), 0.85) * scale * scale
    for side in range(2):
        node = page.nodes[fact, side]
        mean, variance = (lower_mean, lower_variance) if side else (upper_mean, upper_variance)
        widen = 1.0 / (1.0 - variance * bend)
        precision = bend * widen
        shift = ((-slope if side else slope) * scale + mean * bend) * widen
        page.precision[node] += precision - page.sent[fact, side, 0]
        page.shift[node] += shift - page.sent[fact, side, 1]
        page.sent[fact, side, 0], page.sent[fact, side, 1] = precision, shift


@kernel
def _read_page(pages: Page, slots: int, out: Evidence, page: Any, g: int, q: int) -> None:
    shown = 0
    for a in range(N_SEATS):
        page.precision[a] = 1.0 / pages.variance[g, a, q]
        page.shift[a] = pages.mean[g, a, q] * page.precision[a]
        out.presence[g, a, q] = np.nan
        place = 0
        for b in range(N_SEATS):
            theirs, mine = pages.positions[g, b, q], pages.positions[g, a, q]
            place += (theirs < mine) | ((theirs == mine) & (b < a))
        if pages.positions[g, a, q] > 0.0:
            page.order[place] = a
            shown += 1
    price = pages.price[g, q]
    page.precision[_RESERVE], page.shift[_RESERVE] = 100.0, 100.0 * pages.reserve[g, q]
    page.precision[_PRICE], page.shift[_PRICE] = 1e4, 1e4 * price
    page.facts, unexplained, below_us = 0, price == price, False
    for place in range(shown):
        a = page.order[place]
        lasted = 1.0
        if place + 1 < shown:
            # The ad below moves up a slot when this one drops out, which shows in its average.
            below = page.order[place + 1]
            lasted = out.presence[g, a, q] = min(pages.positions[g, below, q] - pages.positions[g, a, q], 1.0)
            _add_fact(page, a, below, _TRUSTED)
        if below_us and unexplained and (lasted > 0.5 or out.presence[g, _US, q] < 0.1):
            steady = pages.positions[g, a, q] % 1.0 == 0.0 or out.presence[g, _US, q] < 0.1
            precision = 1000.0 if steady else 150.0
            page.precision[a] += precision
            page.shift[a] += precision * price
            unexplained = False
        below_us |= a == _US
    last = page.order[shown - 1] if shown else _RESERVE
    full = shown > 0 and pages.positions[g, last, q] > slots - 0.01
    if shown and not full:
        _add_fact(page, last, _RESERVE, _TRUSTED)
    ceiling = _RESERVE if not full else _PRICE if last == _US and unexplained else last
    likeliest, best = -1, -np.inf
    for a in range(N_SEATS):
        if pages.ads[g, a, q] < -1 and pages.presence[g, a, q] > 0.0:
            _add_fact(page, ceiling, a, min(pages.presence[g, a, q], _TRUSTED))
            if ceiling == _PRICE and pages.presence[g, a, q] > 0.5 and pages.mean[g, a, q] > best:
                likeliest, best = a, pages.mean[g, a, q]
    if likeliest > 0:
        page.precision[likeliest] += 20.0
        page.shift[likeliest] += 20.0 * price
    for step in range(2 * page.facts):
        _weigh_fact(page, step if step < page.facts else 2 * page.facts - 1 - step)
    for a in range(1, N_SEATS):
        out.precision[g, a, q] = page.precision[a] - 1.0 / pages.variance[g, a, q]
        out.pull[g, a, q] = page.shift[a] - page.precision[a] * pages.mean[g, a, q]
        if pages.ads[g, a, q] < -1:
            out.presence[g, a, q] = page.odds[a]
        elif not pages.positions[g, a, q] > 0.0:
            out.presence[g, a, q] = _BRIEF
        elif a == last:
            out.presence[g, a, q] = 0.5 + 0.5 * pages.presence[g, a, q]


@entry
def _read_pages(pages: Page, slots: int, out: Evidence, scratch: Any) -> None:
    for g in range(len(pages.mean)):
        for q in range(N_QUERIES):
            _read_page(pages, slots, out, scratch[0], g, q)
