"""The stand-in as a strategy."""

from typing import Literal

import numpy as np

from protocol import Ad, BidBundle, DailyReports
from protocol.queries import N_QUERIES
from strategies.base import Strategy
from strategies.parameters import param
from strategies.sales_window import SalesWindow
from strategies.sparring.styles import STYLES
from strategies.valuation import choose_ads, query_kind

#: 2010's reserves are about ten times 2009's, and lift all prices.
_PRICE_LEVEL = {2009: 1.0, 2010: 2.0}
_SLIP = 0.06  # daily chance that a pulse comes a day late


class Sparring(Strategy):
    """A stand-in for a strong opponent, to train against."""

    batched = True

    style: Literal["steady", "thrifty", "swinging", "pulsing"] = param("steady", "How it plays.")
    level: float = param(1.0, "Factor on its bids.", low=0.1, high=10)
    variety: float = param(0.08, "Deviation of its log bids and its aim from game to game.", low=0, high=1)

    def start(self) -> None:
        style = self.habits = STYLES[self.style]
        days = self.game.days
        kind = query_kind(self.game)
        # One draw for the whole game, since each call visits every row's generator.
        self.normal = self.rng.standard_normal((days + 2, N_QUERIES), dtype=np.float32)
        self.uniform = self.rng.random((days + 1, N_QUERIES + 1), dtype=np.float32)
        size = self.game.capacity / 400
        personal = self.variety * self.normal[:, -1]
        spread = np.exp(style.spread * self.normal[:, -2] + personal[:, :1])
        self.typical = (
            np.array(style.bids)[kind] * spread * size**0.3 * self.level * _PRICE_LEVEL[self.game.year]
        )
        self.aim = style.load * 400 / self.game.window * size**0.6 * np.exp(personal[:, 1:2] / 2)
        targeted = self.uniform[:, -1, :-1] < np.array(style.targeted)[kind]
        self.ads = np.where(targeted, choose_ads(self.game, "sorting"), Ad.GENERIC)
        self.appetite = np.array(style.appetite)[kind]
        self.phase = np.cumsum(self.uniform[:, :, -1] > _SLIP, axis=1) - 1
        self.window = SalesWindow(self.game)
        self.steered = np.zeros_like(self.aim)
        self.noise = np.zeros_like(self.typical)

    def bid(self, reports: DailyReports) -> BidBundle:
        style, day = self.habits, reports.day
        self.window.update(reports)
        level = self.steered
        if day >= 2:
            self.steered = np.clip(
                level + style.steering * (self.aim - self.window.on(day - 1)) / 100, -1.5, 0.4
            )
        for lag, reaction in enumerate(style.reaction, 1):
            if day - lag > 0:
                level = level + reaction * (self.aim - self.window.on(day - lag)) / 100
        fresh = style.noise * np.sqrt(1 - style.persistence**2)
        self.noise = style.persistence * self.noise + fresh * self.normal[:, day]
        opening = day < len(style.opening)
        bids = (
            self.typical
            * np.exp(np.minimum(level, 0.5) + self.noise)
            * (style.opening[day] if opening else 1)
        )
        limits = np.inf
        if len(style.pulse) > 1:
            pulse = np.array(style.pulse)[self.phase[:, day : day + 1] % len(style.pulse)]
            left = self.game.days - 1 - day
            chance = self.appetite * (1.5 if left <= 2 else 0.2 if left <= 5 else pulse)
            limits = bids * np.where(self.uniform[:, day, :-1] < chance, style.click_limit, 1.05)
        return BidBundle(bids, self.ads, limits, style.opening_limit if opening else np.inf)
