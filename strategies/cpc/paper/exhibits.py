"""A comparison laid out as the paper's figures 1 to 3 and tables 1 to 3."""

from pathlib import Path
from typing import Any, NamedTuple

from protocol.storage import replacing
from protocol.version import VERSION
from strategies.cpc.metrics import METRICS, shown
from strategies.cpc.paper.features import FEATURE_SETS

_NAMES = [name.upper() for name in METRICS]


class Exhibit(NamedTuple):
    header: list[str]
    rows: list[list[Any]]
    title: str


def figures(result: dict[str, Any]) -> list[Exhibit]:
    """Per metric, a row per learner and a column per feature set."""
    scores = {(row["learner"], row["features"]): row for row in result["results"]}
    learners = dict.fromkeys(learner for learner, _ in scores)
    return [
        Exhibit(
            ["learner", *FEATURE_SETS],
            [
                [name, *(f"{scores[name, levels][metric]:.4f}" for levels in FEATURE_SETS)]
                for name in learners
            ],
            f"Figure {number}. {metric.upper()} by learner and feature set",
        )
        for number, metric in enumerate(METRICS, 1)
    ]


def tables(result: dict[str, Any]) -> list[Exhibit]:
    learner, levels = result["best"]["learner"], result["best"]["features"]
    tests = [f"p {name}" for name in _NAMES]

    def p_values(row: dict[str, Any]) -> list[str]:
        return ["<0.001" if p < 0.001 else f"{p:.3f}" for p in row["p"].values()]

    rivals = {row["learner"]: row for row in result["results"] if row["features"] == levels}
    rivals |= {"tacaa's default": result["default"], "median price": result["median"]}
    return [
        Exhibit(
            ["type", "subtype", "frequency"],
            [list(row.values()) for row in result["entity_types"]],
            "Table 1. Commonest entity types",
        ),
        Exhibit(
            ["features", *_NAMES, *(f"{name} gain" for name in _NAMES), *tests],
            [
                [
                    row["features"],
                    *shown(row),
                    *(f"{g:.2%}" for g in row["improvement"].values()),
                    *p_values(row),
                ]
                for row in result["feature_sets"]
            ],
            f"Table 2. Feature sets under {learner}, the best learner, each against W",
        ),
        Exhibit(
            ["price", "rows", "share", *_NAMES],
            [
                [row["range"], row["rows"], f"{row['share']:.2%}", *shown(row)]
                for row in result["price_ranges"]
            ],
            f"Table 3. {learner} on {levels}, by price",
        ),
        Exhibit(
            ["model", *_NAMES, *tests],
            [[name, *shown(row), *p_values(row)] for name, row in rivals.items()],
            f"Paired t-tests against {learner} on {levels}",
        ),
    ]


def summary(result: dict[str, Any]) -> str:
    fitted = "log prices" if result.get("log_prices") else "prices"
    return (
        f"Fitted to the {fitted} of {result['train_rows']:,} keywords and scored on {result['test_rows']:,} "
        f"others (seed {result['seed']}, tacaa {VERSION})"
    )


def write_page(result: dict[str, Any], path: Path) -> None:
    """One HTML file that needs no network: the figures as bar charts, then the tables."""
    from plotly import colors, graph_objects, subplots

    charts, lists = figures(result), tables(result)
    heights = [320] * len(charts) + [60 + 32 * len(table.rows) for table in lists]
    page = subplots.make_subplots(
        rows=len(heights),
        specs=[[{"type": "xy"}]] * len(charts) + [[{"type": "table"}]] * len(lists),
        subplot_titles=[exhibit.title for exhibit in charts + lists],
        row_heights=heights,
        vertical_spacing=0.03,
    )
    for place, chart in enumerate(charts, 1):
        learners, *columns = zip(*chart.rows, strict=True)
        for levels, column, colour in zip(FEATURE_SETS, columns, colors.qualitative.Safe, strict=False):
            bars = graph_objects.Bar(x=learners, y=[float(value) for value in column], marker_color=colour)
            page.add_trace(bars.update(name=levels, legendgroup=levels, showlegend=place == 1), place, 1)
    for place, table in enumerate(lists, len(charts) + 1):
        cells = {"values": list(zip(*table.rows, strict=True)), "height": 24}
        page.add_trace(graph_objects.Table(header={"values": table.header}, cells=cells), place, 1)
    page.update_layout(title=summary(result), height=int(1.25 * sum(heights)) + 200, template="plotly_white")
    with replacing(path) as scratch:
        page.write_html(scratch)
