"""A trained strategy's values, as sections of a page."""

from collections.abc import Mapping
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from sim.report.charts import heatmap
from sim.report.page import Chart, Section, Table
from sim.tournament.wording import MATCHES
from strategies.fsm.bidder import StateMachine
from strategies.fsm.encoding import POSITIONS, STATE_BOUNDS, with_trends
from strategies.fsm.rich import STATES
from strategies.parameters import parameters_of, parse_values

_POSITIONS = [f"position {position}" for position in POSITIONS]
_KINDS = ("no", "own", "other")
#: Headings for the rich machine's tables. The others are numbered from 0.
_HEADINGS = {
    "kind_response": [f"{kind} manufacturer" for kind in _KINDS],
    "position_steps": _POSITIONS,
    "opening_effort": ["day 1", "day 2", "day 3"],
    "state_effort": [f"backorder {state:g}" for state in STATES],
    "state_demand": [f"backorder {state:g}" for state in STATES],
}
_LONGEST_LIST = 32


def genome_sections(values: Mapping[str, Any], path: Path) -> list[Section]:
    """The state machine is known by its parameters, so that no plugin has to be loaded."""
    declared, sections = parameters_of(StateMachine), []
    if values.keys() >= {"genes", "encoding"}:
        stored = parse_values(
            StateMachine, {name: values[name] for name in values.keys() & declared}, path.parent
        )
        machine = {name: parameter.default for name, parameter in declared.items()} | stored
        used = {name: machine[name] for name in StateMachine.parameters_in_use(machine)}
        sections.append(_paper_tables(used) if "genes" in used else _rich_tables(used))
        hidden = {"genes"} | {name for name in declared if declared[name].per_row and name not in used}
        values = {name: value for name, value in values.items() if name not in hidden}
    return [*sections, Section("Parameters", f"As stored in {path.name}.", [listing(values)])]


def listing(values: Mapping[str, Any]) -> Table:
    def shown(value: Any) -> str:
        if isinstance(value, list):
            rest = f", … ({len(value)} in all)" if len(value) > _LONGEST_LIST else ""
            return ", ".join(map(shown, value[:_LONGEST_LIST])) + rest
        if isinstance(value, dict):
            return ", ".join(f"{key}: {shown(each) or 'none'}" for key, each in value.items())
        return f"{value:.4g}" if isinstance(value, float) else "" if value is None else str(value)

    return Table(("name", "value"), [(name, shown(value)) for name, value in values.items()])


def _paper_tables(values: Mapping[str, Any]) -> Section:
    parts = ("genes", "state_trend", "position_trend", "match_trend")
    genes = with_trends(*(np.asarray(values[name], float) for name in parts))
    bounds = STATE_BOUNDS.tolist()
    states = [f"up to {bounds[0]}", *(f"{a + 1} to {b}" for a, b in pairwise(bounds)), f"over {bounds[-1]}"]
    charts = [
        Chart(f"Backorder {state}", [heatmap(_POSITIONS, MATCHES, table, "+.0%", abs(genes).max())])
        for state, table in zip(states, genes, strict=True)
    ]
    text = "The daily change of a bid, by the ad's last position and the query's specialty match. Backorder "
    text += "is recent sales less capacity. A cell that games seldom reach is mostly noise."
    return Section("Action tables", text, charts=charts, columns=2)


def _rich_tables(values: Mapping[str, Any]) -> Section:
    declared, charts = parameters_of(StateMachine), []
    for name, table in values.items():
        if name == "kind_bids":
            rows, columns = ([f"{kind} {part}" for kind in _KINDS] for part in ("manufacturer", "component"))
            bids = heatmap(rows, columns, np.exp(table).reshape(len(rows), -1), ".2f")
            charts.append(Chart("Usual bids, by the query's keywords", [bids]))
        elif np.ndim(table):
            columns = _HEADINGS.get(name) or list(map(str, range(len(table))))
            title = f"{name}: {declared[name].doc.removeprefix('rich: ')}"
            charts.append(Chart(title, [heatmap([""], columns, [table], "+.2f")]))
    text = "Steps and efforts are added to the logarithm of a usual bid. Effort moves all of a day's bids."
    return Section("Action tables", text, charts=charts, columns=2)
