import numpy as np
import pytest

from protocol import BidBundle, Query, Rules, UserError
from protocol.recording import RecordedDay, Recording, RecordingFile
from sim import Market, write_report
from sim.logbook import Logbook

SEATS = np.arange(8)
DAYS = 8


def bids_for(day):
    """By seat and query: no two alike."""
    return 0.5 + SEATS[:, None] / 10 + day / 100 + np.arange(16) / 2000


def play(folder, names, missed=()):
    """Writes a game's log and its last seat's recording. Returns the market and that seat's reports."""
    market = Market(Rules.of(2009, {"game.length": 10 * DAYS}), 1, [3])
    book = Logbook(folder / "game.slg", market, 0, names)
    file = RecordingFile(folder, Recording(3, 0, names[0], "value", 1, market.info(SEATS).row(7), []))
    delivered = []
    while not market.over:
        market.tick()
        bundles = BidBundle(bids_for(market.day + 1)).checked(8)
        market.apply(SEATS, bundles)
        book.record()
        delivered.append(market.reports(SEATS).row(7))
        if market.day not in missed:
            file.add(RecordedDay(delivered[-1], None if market.over else bundles.row(7)))
    book.close()
    file.close()
    return market, delivered[1:]


def curves(page, caption):
    chart = page.locator(f"figcaption[title='{caption}'] + .chart")
    return np.array([trace["y"] for trace in chart.evaluate("chart => chart.data")], float)


def test_a_log(tmp_path, show, awkward_names):
    market, reports = play(tmp_path, [*awkward_names, "twin", "twin", "x" * 200, "last"])
    page = show(write_report(tmp_path / "game.slg", out=tmp_path / "page.html"))

    names = {*awkward_names, "twin (seat 5)", "twin (seat 6)"}
    assert names < set(page.locator("td:first-child").all_text_contents())
    balances = page.locator(".chart").first
    assert names < set(balances.locator(".legendtext").all_text_contents())
    final = balances.evaluate("chart => chart.data.map(trace => trace.y.at(-1))")
    assert final == pytest.approx(market.totals[0, :, 0], abs=0.01)
    sales, capacity = curves(page, "last")
    assert sales.sum() == market.totals[0, 7, 4] and (capacity == market.hidden.capacity[0, 7] / 5).all()

    page.select_option("select", "pg tv")
    query = Query.PG_TV
    bids = np.array([bids_for(day)[:, query] for day in range(1, DAYS)]).T
    assert curves(page, "Bid")[:, 1:] == pytest.approx(bids, abs=1e-3)
    for caption, expected in {
        "Price per click": [day.cost_per_click[query] for day in reports],
        "Position": [day.position[query] for day in reports],
        "Daily profit": [day.revenue[query] - day.cost[query] for day in reports],
    }.items():
        assert curves(page, caption)[7] == pytest.approx(expected, abs=1e-3, nan_ok=True)


def test_a_recording_with_missed_days(tmp_path, show, awkward_names):
    _, reports = play(tmp_path, awkward_names * 2, missed=(4, 6))
    page = show(write_report(*tmp_path.glob("*.jsonl"), out=tmp_path / "page.html"))
    assert awkward_names[0] in page.title() and "2 days' reports never came" in page.inner_text(".warning")
    [profit] = curves(page, "Daily profit")
    assert list(np.flatnonzero(np.isnan(profit))) == [3, 5]
    assert profit[4] == pytest.approx(reports[4].revenue[0] - reports[4].cost[0], abs=1e-3)
    assert curves(page, "Bid")[0, 2] == pytest.approx(bids_for(2)[7, 0])
    assert len(curves(page, "Position")) == 8
    # Day 4 stands alone between two gaps, where a line would draw nothing.
    points = page.locator(".chart").first.locator(".scatterlayer .point").all()
    assert [point.bounding_box()["width"] > 2 for point in points].count(True) == 1


def test_a_log_cut_short(tmp_path):
    play(tmp_path, list("abcdefgh"))
    log = tmp_path / "game.slg"
    whole = log.read_bytes()
    log.write_bytes(whole[: len(whole) // 2])
    assert "The log was cut short" in write_report(log, out=tmp_path / "page.html").read_text("utf-8")
    log.write_bytes(whole[:100])
    with pytest.raises(UserError, match="first day"):
        write_report(log, out=tmp_path / "other.html")
