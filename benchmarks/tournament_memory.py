"""Peak memory of a million-game tournament of 100 entrants, and of its report.

    python benchmarks/tournament_memory.py [--games 1000000] [--days 2]

Games are short by default, which saves most of an hour. A game leaves the same rows whatever its length.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

LIMIT_MB = 1000


def measure(*arguments: object) -> float:
    command = [sys.executable, str(Path(__file__).parents[1] / "run_agent.py"), *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments[0]} failed")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"{arguments[0]}: {megabytes:.0f} MB, {usage.ru_utime + usage.ru_stime:.1f} s of CPU", flush=True)
    return megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10**6)
    parser.add_argument("--days", type=int, default=2)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rules = folder / "short.conf"
        rules.write_text(f"game.length={10 * asked.days}\nusers.virtual_days=1\n")
        entrants = [f"constant:bid={cents / 100}" for cents in range(1, 101)]
        options = ("--games", asked.games, "--seed", 1, "--workers", 1, "--rules-file", rules)
        peaks = [
            measure("tournament", *entrants, *options, "--out", folder),
            measure("report", folder, "--out", folder / "report.html"),
        ]
        print(f"seats.csv: {(folder / 'seats.csv').stat().st_size / 1e6:.0f} MB")
    if max(peaks) > LIMIT_MB:
        sys.exit(f"over the limit of {LIMIT_MB} MB")


if __name__ == "__main__":
    main()
