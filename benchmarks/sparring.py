"""The sparring field's figures, in the line-up in which the finalists were measured."""

import numpy as np

from protocol import Rules
from protocol.queries import N_SEATS
from sim import SPARRING_FIELD, Market
from sim.batch import Batch
from strategies import Spec

GAMES, SEED = 512, 2027
SEATS = np.array([*SPARRING_FIELD, "sparring:style=steady"])

market = Market(Rules(), SEED, range(GAMES))
batch, days = Batch(market, [Spec.parse(str(seat)) for seat in SEATS], np.arange(N_SEATS)), []
while not market.over:
    batch.step()
    days.append(market.reports(np.arange(N_SEATS * GAMES)).conversions.sum(axis=-1).reshape(GAMES, N_SEATS))
traded = np.array(days[2:])
swing = traded.std(axis=0) / traded.mean(axis=0)
print("| Style | Profit | Sales | Revenue a sale | Price a click | Swing |\n|---|---|---|---|---|---|")
for style in dict.fromkeys(SEATS):
    profit, _, clicks, cost, sales, revenue = market.totals[:, style == SEATS].mean(axis=(0, 1))
    figures = f"{profit:,.0f} | {sales:,.0f} | {revenue / sales:.1f} | {cost / clicks:.2f}"
    print(f"| `{style.partition('=')[2]}` | {figures} | {swing[:, style == SEATS].mean():.2f} |")
