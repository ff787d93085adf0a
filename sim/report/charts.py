"""Figures in plotly.js's JSON form. Users' text enters a figure through `_text` alone."""

from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Figure = dict[str, Any]
Trace = dict[str, Any]

#: Okabe and Ito's colours, which colour-blind readers tell apart, with a darker yellow and a grey.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#3b3b3b", "#9a9a3a")
_LOSS_TO_GAIN = [[0, "#e08a4d"], [0.5, "#ffffff"], [1, "#5aa5d6"]]
_LABEL_LENGTH = 45


def line(name: str, x: ArrayLike, y: ArrayLike, colour: str, **style: Any) -> Trace:
    """NaN leaves a gap. A point between two gaps still shows."""
    known = np.pad(np.isfinite(np.asarray(y, float)), 1)
    lone = known[1:-1] & ~known[:-2] & ~known[2:]
    trace = {"type": "scatter", "mode": "lines", "line": {"color": colour, "width": 1.6, **style}}
    if lone.any():
        trace |= {"mode": "lines+markers", "marker": {"size": (4 * lone).tolist(), "line": {"width": 0}}}
    return trace | {"name": _text(name), "x": _numbers(x), "y": _numbers(y)}


def bars(name: str, x: ArrayLike, y: ArrayLike, colour: str) -> Trace:
    return {
        "type": "bar",
        "name": _text(name),
        "x": _numbers(x),
        "y": _numbers(y),
        "marker": {"color": colour},
    }


def plot(
    traces: Sequence[Trace], x_title: str, height: int = 300, legend: bool = True, **y_axis: Any
) -> Figure:
    """Lines and bars over days or generations."""
    x_axis = {"title": {"text": x_title, "standoff": 4}, "showgrid": False, "zeroline": False}
    layout = {"showlegend": legend, "hovermode": "x unified", "bargap": 0.1}
    return _figure(traces, height, x_axis, {"hoverformat": ",.2~f", **y_axis}, **layout)


def dots(
    name: str, values: ArrayLike, colour: str, interval: tuple[ArrayLike, ArrayLike] | None = None
) -> Trace:
    """A value for each row of a `ladder`."""
    centre = np.asarray(values, float)
    trace = {"type": "scatter", "mode": "markers", "marker": {"color": colour, "size": 9}}
    if interval is not None:
        below, above = (_numbers(abs(np.asarray(end) - centre)) for end in interval)
        trace["error_x"] = {"array": above, "arrayminus": below, "color": colour}
    return trace | {"name": _text(name), "x": _numbers(centre), "y": list(range(len(centre)))}


def ladder(rows: Sequence[str], traces: Sequence[Trace], x_title: str) -> Figure:
    """Named rows from top to bottom, with values along the other axis."""
    x_axis = {"title": {"text": x_title, "standoff": 4}, "hoverformat": ",.0f"}
    return _figure(traces, 90 + 24 * len(rows), x_axis, _rows(rows), hovermode="y unified")


def heatmap(
    rows: Sequence[str], columns: Sequence[str], values: ArrayLike, form: str = ",.0f", reach: float = 0
) -> Figure:
    """A shaded table of numbers in a d3 `form`. Full colour is at `reach`, or else at the largest value."""
    cells = np.asarray(values, float)
    reach = reach or float(abs(cells[np.isfinite(cells)]).max(initial=1e-9))
    trace = {"type": "heatmap", "z": _numbers(cells), "zmin": -reach, "zmax": reach, "xgap": 1, "ygap": 1}
    trace |= {"colorscale": _LOSS_TO_GAIN, "showscale": False, "hoverongaps": False}
    trace |= {"hovertemplate": f"%{{y}}, %{{x}}: %{{z:{form}}}<extra></extra>"}
    if len(columns) <= 20:
        trace |= {"texttemplate": f"%{{z:{form}}}", "textfont": {"size": 11, "color": "#1f2933"}}
    x_axis = _labels(columns) | {"side": "top", "showgrid": False, "tickfont": {"size": 11}}
    head = 50 if sum(map(len, columns)) < 200 else 160
    return _figure(
        [trace], head + 24 * len(rows), x_axis, _rows(rows) | {"showgrid": False}, minreducedheight=20
    )


def _figure(
    traces: Sequence[Trace], height: int, x: dict[str, Any], y: dict[str, Any], **layout: Any
) -> Figure:
    axis = {"automargin": True, "gridcolor": "#eef0f3", "zerolinecolor": "#cbd2d9"}
    layout |= {"height": height, "xaxis": axis | x, "yaxis": axis | y, "hoverlabel": {"namelength": -1}}
    layout |= {"margin": {"l": 40, "r": 8, "t": 8, "b": 8}, "font": {"family": "system-ui, sans-serif"}}
    legend = {"orientation": "h", "yanchor": "bottom", "y": 1, "font": {"size": 11}}
    return {"data": list(traces), "layout": layout | {"legend": legend}}


def _labels(names: Sequence[str]) -> dict[str, Any]:
    """Rows and columns go by number, so that names that look alike are not merged."""
    return {"tickvals": list(range(len(names))), "ticktext": list(map(_text, names)), "zeroline": False}


def _rows(names: Sequence[str]) -> dict[str, Any]:
    return _labels(names) | {"range": [len(names) - 0.5, -0.5], "ticklabelstandoff": 6, "ticks": ""}


def _text(text: str) -> str:
    """plotly reads some HTML, links included. A long name loses its middle."""
    if len(text) > _LABEL_LENGTH:
        text = f"{text[: 2 * _LABEL_LENGTH // 3]}…{text[-_LABEL_LENGTH // 3 :]}"
    return escape(text, quote=False)


def _numbers(values: ArrayLike) -> list[Any]:
    array = np.asarray(values)
    return np.where(np.isfinite(array), array.round(4), np.array(None)).tolist()
