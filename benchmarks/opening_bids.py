"""The profit that `opening=cpc` adds, in pairs of games with the same market, seat and rivals.

python benchmarks/opening_bids.py fsm value fsm:encoding=paper
"""

import numpy as np
import typer
from numpy.typing import NDArray

from protocol import Rules
from sim import play_games
from sim.sparring import SPARRING_FIELD
from strategies import Spec


def main(specs: list[str], games: int = 1000, seed: int = 2, workers: int | None = None) -> None:
    def profits(spec: Spec, year: int) -> NDArray[np.float64]:
        results = play_games([spec, *SPARRING_FIELD], games, seed, Rules.of(year), workers=workers)
        return np.array([result.profit[0] for result in results])

    print(
        "| Strategy | Rules | Profit with its own opening | Gain, with its 95% interval |\n|---|---|---|---|"
    )
    for spec in map(Spec.parse, specs):
        for year in (2009, 2010):
            before = profits(spec, year)
            gain = profits(spec.with_values({"opening": "cpc"}), year) - before
            margin = 1.96 * gain.std(ddof=1) / np.sqrt(games)
            print(f"| `{spec.text}` | {year} | {before.mean():,.0f} | {gain.mean():+,.0f} ± {margin:,.0f} |")


if __name__ == "__main__":
    typer.run(main)
