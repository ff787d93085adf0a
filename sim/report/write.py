"""From a path to a page."""

from collections.abc import Mapping
from pathlib import Path

from protocol import UserError
from protocol.storage import refuse_overwrite, replacing
from sim.report.page import Page

_ONE_GAME = "name one log for a game's page, or the --out folder of `serve` or `tournament` for a ranking"


def write_report(
    *paths: Path | str, out: Path | str, overwrite: bool = False, groups: Mapping[str, str] | None = None
) -> Path:
    """Write the page on a game log, a recording, a training run, or one or more folders of results."""
    out = Path(out)
    # The ending also keeps --overwrite from replacing the log itself.
    if out.suffix.lower() not in (".html", ".htm") or out.is_dir():
        raise UserError(f"the page needs a file name that ends in .html, not {out}")
    refuse_overwrite(out, overwrite)
    html = _page([Path(path) for path in paths], groups).html()
    with replacing(out) as scratch:
        scratch.write_text(html, encoding="utf-8", errors="replace", newline="")
    return out


def _page(paths: list[Path], groups: Mapping[str, str] | None) -> Page:
    # Each kind of page loads only its own libraries: a game's needs neither pandas nor the engine.
    if missing := [path for path in paths if not path.exists()]:
        raise UserError(f"there is no file or folder {missing[0]}")
    if len(paths) == 1 and not groups and paths[0].is_file() and paths[0].suffix not in (".json", ".csv"):
        from sim.report.game import game_page
        from sim.report.history import read_history

        return game_page(read_history(paths[0]))

    from sim.evolve.run_folder import RUN, read_training_run
    from sim.report.tournament import tournament_page
    from sim.report.training import training_page
    from sim.tournament.manifest import MANIFEST
    from sim.tournament.reading import read_results

    folders = [path.parent if path.suffix in (".json", ".csv") and path.is_file() else path for path in paths]
    if all((folder / MANIFEST).exists() for folder in folders):
        return tournament_page(read_results(*folders, groups=groups))
    if len(paths) > 1 or groups:
        raise UserError(f"only the folders of tournaments and series can be pooled or grouped; {_ONE_GAME}")
    if (folders[0] / RUN).exists():
        return training_page(read_training_run(folders[0]))
    if any(paths[0].glob("*.slg*")):
        raise UserError(f"{paths[0]} is a folder of game logs; {_ONE_GAME}")
    raise UserError(
        f"{paths[0]} is not a game log, a recording, or the folder of a tournament or a training run"
    )
