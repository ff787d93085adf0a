import json
import math

import numpy as np
import pytest

from protocol import BidBundle, DailyReports, GameInfo, UserError
from protocol.recording import RecordedDay, Recording, RecordingFile, read_recording

INFO = GameInfo(
    capacity=400,
    manufacturer=1,
    component=2,
    squashing=0.8,
    promoted_slots=1,
    days=4,
    seconds_per_day=10,
    slots=5,
    window=5,
    discount=0.995,
    manufacturer_bonus=0.5,
    component_bonus=0.5,
    target_effect=0.5,
    promotion_bonus=0.5,
    conversion=np.array([0.1, 0.2, 0.3]),
    sales_profit=np.full(9, 10.0),
)


def record(folder):
    recording = Recording(7, 1000, "../bob", "value", 5, INFO, [])
    file = RecordingFile(folder, recording)
    for day, missed in ((0, 0), (3, 2), (4, 0)):
        reports = DailyReports.empty(day, missed, balance=day / 3)
        reports.cost[day], reports.positions[2, day], reports.ads[2, day] = 0.1, 1.5, 4
        bundle = BidBundle(0.3, 2, [math.inf] + [day] * 15, math.inf if day else 9).checked()
        recording.days.append(
            RecordedDay(reports, bundle if day < 4 else None, "why" if day else None, day < 4)
        )
        file.add(recording.days[-1])
    file.close()
    return recording, file.path


def test_a_recording_comes_back_exactly_and_is_strict_json(tmp_path):
    recording, path = record(tmp_path)
    loaded = read_recording(path)
    assert repr(loaded) == repr(recording)
    assert (loaded.complete, loaded.missed_days, loaded.totals["profit"]) == (True, 2, 4 / 3)
    for line in path.read_text().splitlines():
        json.loads(line, parse_constant=pytest.fail)


def test_a_second_recording_gets_its_own_file_inside_the_folder(tmp_path):
    paths = {record(tmp_path)[1] for _ in range(2)}
    assert len(paths) == 2 and paths == set(tmp_path.iterdir())


def test_a_cut_recording_gives_its_whole_days(tmp_path):
    path = record(tmp_path)[1]
    path.write_bytes(path.read_bytes()[:-50])
    loaded = read_recording(path)
    assert ([day.reports.day for day in loaded.days], loaded.complete) == ([0, 3], False)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"tacaa-recording"', '"other"', "not a tacaa recording"),
        ('"format_version":1', '"format_version":2', "upgrade"),
        ('"capacity":400', '"capacity":"x"', "line 1: damaged"),
        ('"day":3', '"day":0', "line 3: damaged"),
        ('"clicks":[0,', '"clicks":[', "line 2: damaged"),
    ],
)
def test_damage_is_named(tmp_path, old, new, words):
    path = record(tmp_path)[1]
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(UserError, match=words):
        read_recording(path)
