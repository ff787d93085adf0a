"""Several keyword files as one corpus, and predictions as a CSV file."""

import csv
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

import numpy as np

from protocol.queries import Floats
from protocol.storage import as_text
from strategies.cpc.files.money import one_currency
from strategies.cpc.files.reader import KeywordFile

PREDICTION_COLUMNS = ("keyword", "cpc", "low", "high", "similarity")


def join_files(files: dict[str, KeywordFile]) -> tuple[list[str], Floats, str | None]:
    """The keywords, prices and currency of these files, by name. Mixed currencies are an error."""
    currency = one_currency((file.currency, name) for name, file in files.items())
    keywords = [keyword for file in files.values() for keyword in file.keywords]
    return keywords, np.concatenate([file.prices for file in files.values()]), currency


def write_predictions(file: TextIO, rows: Iterable[Sequence[Any]]) -> None:
    """Each row has PREDICTION_COLUMNS."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(PREDICTION_COLUMNS)
    writer.writerows([as_text(keyword), *(f"{value:.4f}" for value in values)] for keyword, *values in rows)
