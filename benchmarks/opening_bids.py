"""The profit that `opening=cpc` adds, in pairs of games with the same market, seat and rivals.

python benchmarks/opening_bids.py --games 1000
"""

import numpy as np
import typer
from numpy.typing import NDArray

from protocol import Rules
from sim import play_games
from sim.cpc_fit import default_field

#: Per strategy, the opening that `opening=cpc` replaces. `fsm`'s are the fixed bids of its paper.
USUAL = {"fsm": "opening=fixed,opening_bids=0.33 0.5 0.75 0.5 1.25 1.5", "value": "opening=share"}


def main(games: int = 1000, seed: int = 2, workers: int | None = None) -> None:
    def profits(seats: list[str], year: int) -> NDArray[np.float64]:
        results = play_games(seats, games, seed, Rules.of(year), workers=workers)
        return np.array([result.profit[0] for result in results])

    print(
        "| Strategy | Rules | Rivals | Usual opening | Gain with `opening=cpc` (95%) |\n|---|---|---|---|---|"
    )
    for name, usual in USUAL.items():
        for year in (2009, 2010):
            for label, rivals in {"fitted field": default_field(year)[1:], "dummies": []}.items():
                before = profits([f"{name}:{usual}", *rivals], year)
                gain = profits([f"{name}:opening=cpc", *rivals], year) - before
                margin = 1.96 * gain.std(ddof=1) / np.sqrt(games)
                figures = f"{before.mean():,.0f} | {gain.mean():+,.0f} ± {margin:,.0f}"
                print(f"| `{name}` | {year} | {label} | {figures} |")


if __name__ == "__main__":
    typer.run(main)
