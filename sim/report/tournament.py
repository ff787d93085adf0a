"""The page on a tournament, a comparison or a series."""

import numpy as np

from protocol import Query
from sim.report.charts import COLOURS, dots, heatmap, ladder
from sim.report.page import Chart, Page, Section, Table
from sim.tournament.results import Results
from sim.tournament.wording import ALL_PAIRS_UP_TO, MATCHES, PAIR_HEADER, pair_rows, warnings_on

_LUCK = {
    "own": "Profit is adjusted to average luck in capacity and in rivals that share the manufacturer "
    "specialty, by a linear fit for each entrant.",
    "shared": "Profit is adjusted to average luck in capacity and in rivals that share the manufacturer "
    "specialty, by one linear fit for all entrants.",
    "none": "Profit is not adjusted for luck.",
}
_MEASURES = ("profit", "revenue", "cost", "conversions", "clicks")
_FORFEITS_SHOWN = 50


def tournament_page(results: Results) -> Page:
    names = list(results.ranking.name)
    facts = [f"{len(names)} entrants", *(f"{key} = {value:g}" for key, value in results.rules.overrides)]
    if results.field:
        facts.append(f"against {'; '.join(results.field)}")
    sections = [_ranking(results, names), _pairs(results, names), _capacities(results, names)]
    sections.append(_earnings(results, names))
    if results.forfeit_count:
        shown = results.forfeits(_FORFEITS_SHOWN).drop(columns="seed")
        text = f"A forfeit scores nothing, or its loss. These are the first {len(shown)} of forfeits.csv."
        sections.append(Section("Forfeits", text, [Table(list(shown.columns), shown.to_numpy().tolist())]))
    return Page(results.title, facts, sections, warnings_on(results))


def _ranking(results: Results, names: list[str]) -> Section:
    ranking = results.ranking
    profit = dots("profit", ranking.profit, COLOURS[0], (ranking.low, ranking.high))
    header = [
        "rank",
        "name",
        "profit",
        "low",
        "high",
        "raw_profit",
        "revenue",
        "cost",
        "conversions",
        "clicks",
    ]
    header += ["seats", "forfeits"]
    titles = {"low": "95% low", "high": "95% high", "raw_profit": "plain mean"}
    return Section(
        "Ranking",
        f"Means per game, with 95% intervals. {_LUCK[results.luck]}",
        [Table([titles.get(key, key) for key in header], ranking[header].to_numpy().tolist())],
        [Chart("", [ladder(_ranked(names), [profit], "profit per game")])],
    )


def _pairs(results: Results, names: list[str]) -> Section:
    pairs = results.differences
    text = "A difference is clear if its 95% interval excludes 0. Each interval stands alone: among many "
    text += "equal pairs, one in twenty will seem to differ."
    charts = []
    if len(names) > ALL_PAIRS_UP_TO:
        clear = np.full((len(names), len(names)), np.nan)
        clear[np.triu_indices(len(names), 1)] = pairs.difference.where(pairs.low > 0)
        ranks = [str(rank) for rank in results.ranking["rank"]]
        charts.append(
            Chart("Clear leads over the entrant of each rank", [heatmap(_ranked(names), ranks, clear)])
        )
    return Section("Differences", text, [Table(PAIR_HEADER, pair_rows(pairs))], charts)


def _capacities(results: Results, names: list[str]) -> Section:
    profits = results.capacities.pivot(index="name", columns="capacity", values="profit").reindex(names)
    traces = [
        dots(f"capacity {capacity}", profits[capacity], colour)
        for capacity, colour in zip(profits.columns, COLOURS[1:], strict=False)
    ]
    chart = Chart("", [ladder(_ranked(names), traces, "profit per game")])
    return Section("Profit by capacity", "Plain means.", charts=[chart])


def _earnings(results: Results, names: list[str]) -> Section:
    def chart(title: str, key: str, columns: list[str]) -> Chart:
        sums = results.queries.groupby(["name", key])[list(_MEASURES)].sum()
        tables = (sums[measure].unstack().reindex(index=names, columns=columns) for measure in _MEASURES)
        return Chart(title, [heatmap(_ranked(names), columns, table.fillna(0)) for table in tables])

    return Section(
        "Where each entrant earns and spends",
        "Per game. A query's match counts its keywords that hit or miss the entrant's specialties: perfect "
        "is two hits, good one, neutral no keyword, weak a hit and a miss, bad one miss, very bad two.",
        charts=[
            chart("By specialty match", "match", MATCHES[::-1]),
            chart("By query", "query", [q.label for q in Query]),
        ],
        choices=_MEASURES,
    )


def _ranked(names: list[str]) -> list[str]:
    """Charts shorten long names, so the rank tells them apart."""
    return [f"{rank}. {name}" for rank, name in enumerate(names, 1)]
