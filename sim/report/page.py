"""A page: sections of tables and charts, and its rendering as one file that needs no network."""

import base64
import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from numbers import Integral, Real

from jinja2 import Environment, PackageLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from protocol import VERSION
from sim.report.charts import Figure


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    colours: Sequence[str] = ()  # a swatch for each row, which makes the table the charts' legend


@dataclass(frozen=True)
class Chart:
    """It has one figure or, in a section with choices, one for each of them."""

    title: str
    figures: Sequence[Figure]


@dataclass(frozen=True)
class Section:
    title: str
    text: str = ""
    tables: Sequence[Table] = ()
    charts: Sequence[Chart] = ()
    columns: int = 1  # charts side by side
    choices: Sequence[str] = ()


@dataclass(frozen=True)
class Page:
    title: str
    facts: Sequence[str]
    sections: Sequence[Section]
    warnings: Sequence[str] = ()

    def html(self) -> str:
        environment = Environment(
            loader=PackageLoader(__package__, ""),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
        )
        environment.filters["cell"] = _cell
        environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
        scripts = [get_plotlyjs(), files(__package__).joinpath("page.js").read_text(encoding="utf-8")]
        # The browser then runs these two scripts and no other, whatever a name may hold.
        digests = [base64.b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts]
        template = environment.get_template("page.html")
        return template.render(page=self, scripts=scripts, digests=digests, version=VERSION)


def _cell(value: object) -> str:
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        number = float(value)
        return "-" if math.isnan(number) else f"{number:,.0f}" if abs(number) >= 100 else f"{number:,.2f}"
    return str(value)
