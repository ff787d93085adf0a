import csv
import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest

from protocol import FOCUS_LEVEL, GameLog, summarize_log

FIXTURES = Path(__file__).parents[2] / "fixtures"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())


@pytest.mark.parametrize(("name", "year"), [("finalists-2009.slg.gz", 2009), ("reconnect-2010.slg.gz", 2010)])
def test_totals_and_table(name, year):
    log, table = GameLog(FIXTURES / name), io.StringIO()
    summary = summarize_log(log, table)
    assert (summary["year"], summary["days"], summary["cut_short"]) == (year, 60, False)
    rows = list(csv.DictReader(io.StringIO(table.getvalue())))
    assert len(rows) == 60 * 8 * 16
    for seat, expected in zip(summary["advertisers"], EXPECTED[name], strict=True):
        assert {key: seat[key] for key in expected} == pytest.approx(expected, abs=1e-3)
        own = [row for row in rows if row["advertiser"] == seat["name"]]
        assert sum(float(row["cost"]) for row in own) == pytest.approx(expected["cost"])
    # These hold only if each bundle is matched with the day that it governed.
    for row in rows:
        assert float(row["cost"]) <= float(row["bid"]) * int(row["clicks"]) + 1e-6
        assert float(row["cost"]) <= float(row["query_limit"] or "inf")
    assert np.all(
        (log.hidden.effect >= 0.2 + 0.1 * FOCUS_LEVEL) & (log.hidden.effect <= 0.3 + 0.1 * FOCUS_LEVEL)
    )
    assert len(set(log.hidden.regular_reserve)) == (1 if year == 2009 else 3)


@pytest.mark.parametrize("compressed", [True, False])
def test_a_log_cut_short_yields_its_whole_days(tmp_path, compressed):
    whole = FIXTURES / "finalists-2009.slg.gz"
    with (open if compressed else gzip.open)(whole, "rb") as source:
        (tmp_path / "cut").write_bytes(source.read(150_000 if compressed else 2_000_000))
    log = GameLog(tmp_path / "cut")
    days = list(log)
    assert log.cut_short and 2 < len(days) < 15
    for day, original in zip(days, GameLog(whole), strict=False):
        assert [r.balance for r in day.reports] == [r.balance for r in original.reports]
        assert np.all(day.users.sum(axis=1) == 10_000)
