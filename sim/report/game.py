"""The page on one game."""

import numpy as np

from protocol import COMPONENTS, MANUFACTURERS, TOTALS, Query
from protocol.queries import Floats
from sim.report.charts import COLOURS, bars, heatmap, line, plot
from sim.report.history import History, Trader
from sim.report.page import Chart, Page, Section, Table

_RIVAL_COLOUR = "#c4cbd3"


def game_page(history: History) -> Page:
    traders = history.traders
    painted = list(zip(traders, COLOURS, strict=False))
    sections = [_result(painted), _sales(painted), _queries(painted, history.rival_positions)]
    profits = [np.nansum(trader.daily["profit"], axis=0) for trader in traders]
    grid = heatmap([trader.name for trader in traders], [query.label for query in Query], profits)
    sections.append(Section("Profit by query", charts=[Chart("", [grid])]))
    return Page(history.title, history.facts, sections, history.warnings)


def _result(painted: list[tuple[Trader, str]]) -> Section:
    ranked = sorted(painted, key=lambda pair: -pair[0].totals["profit"])
    rows = [
        (
            trader.name,
            trader.info.capacity,
            f"{MANUFACTURERS[trader.info.manufacturer]} {COMPONENTS[trader.info.component]}",
            *(trader.totals[key] for key in TOTALS),
        )
        for trader, _ in ranked
    ]
    table = Table(("advertiser", "capacity", "specialty", *TOTALS), rows, [colour for _, colour in ranked])
    balances = [line(trader.name, trader.days, trader.balance, colour) for trader, colour in painted]
    return Section(
        "Balances", tables=[table], charts=[Chart("", [plot(balances, "day", hoverformat=",.0f")])]
    )


def _sales(painted: list[tuple[Trader, str]]) -> Section:
    def sales(trader: Trader) -> Floats:
        return trader.daily["conversions"].sum(axis=1)

    def share(trader: Trader) -> float:
        return float(trader.info.capacity / max(trader.info.window, 1))

    top = 1.05 * max(np.nanmax([*sales(trader), share(trader)]) for trader, _ in painted)
    charts = []
    for trader, colour in painted:
        level = line(
            "capacity a day", trader.days, np.full(len(trader.days), share(trader)), "#000", dash="dot"
        )
        traces = [bars("sales", trader.days, sales(trader), colour), level]
        charts.append(Chart(trader.name, [plot(traces, "day", 150, legend=False, range=[0, top])]))
    text = "The dotted line is capacity spread over the days of the sales window. Selling above it lowers "
    text += "the conversion rate."
    return Section("Daily sales against capacity", text, charts=charts, columns=min(4, len(charts)))


def _queries(painted: list[tuple[Trader, str]], rivals: Floats) -> Section:
    def chart(title: str, key: str, others: Floats, **axis: object) -> Chart:
        figures = []
        for query in Query:
            days = painted[0][0].days
            traces = [
                line(f"rival {n}", days, rival[:, query], _RIVAL_COLOUR) for n, rival in enumerate(others, 1)
            ]
            traces += [
                line(trader.name, days, trader.daily[key][:, query], colour) for trader, colour in painted
            ]
            figures.append(plot(traces, "day", 300, **axis))  # type: ignore[arg-type]
        return Chart(title, figures)

    charts = [
        chart("Bid", "bid", rivals[:0], rangemode="tozero"),
        chart("Price per click", "price", rivals[:0], rangemode="tozero"),
        chart("Position", "position", rivals, range=[painted[0][0].info.slots + 0.3, 0.7], dtick=1),
        chart("Daily profit", "profit", rivals[:0]),
    ]
    text = "Each value is drawn on the day that it held. Gaps are days without a click or an impression."
    return Section("Query", text, charts=charts, columns=2, choices=[query.label for query in Query])
