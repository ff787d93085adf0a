"""The 9 products, the 16 queries and the ads, in the one order that every array follows."""

from enum import IntEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

MANUFACTURERS = ("lioneer", "pg", "flat")
COMPONENTS = ("tv", "audio", "dvd")
PRODUCTS = tuple((manufacturer, component) for manufacturer in MANUFACTURERS for component in COMPONENTS)
N_PRODUCTS = len(PRODUCTS)
N_QUERIES = 16
N_SEATS = 8


class _Keywords(IntEnum):
    """An array index whose name spells out a manufacturer, a component, both or neither."""

    def _keyword(self, among: tuple[str, ...]) -> str | None:
        return next((word for word in self.name.lower().split("_") if word in among), None)

    @property
    def manufacturer(self) -> str | None:
        return self._keyword(MANUFACTURERS)

    @property
    def component(self) -> str | None:
        return self._keyword(COMPONENTS)

    @property
    def label(self) -> str:
        """The name as tables print it, such as `pg tv`."""
        return self.name.lower().replace("_", " ")

    @classmethod
    def of(cls, manufacturer: str | None, component: str | None) -> Self:
        """The member with these keywords. Raises KeyError if there is none."""
        for member in cls:
            if (member.manufacturer, member.component) == (manufacturer, component):
                return member
        raise KeyError((manufacturer, component))


class Query(_Keywords):
    """What a user types. A member indexes any array over queries: `reports.clicks[Query.PG_TV]`."""

    F0 = 0
    LIONEER = 1
    PG = 2
    FLAT = 3
    TV = 4
    AUDIO = 5
    DVD = 6
    LIONEER_TV = 7
    LIONEER_AUDIO = 8
    LIONEER_DVD = 9
    PG_TV = 10
    PG_AUDIO = 11
    PG_DVD = 12
    FLAT_TV = 13
    FLAT_AUDIO = 14
    FLAT_DVD = 15

    @property
    def level(self) -> int:
        """The focus level: how many keywords the query has."""
        return (self.manufacturer is not None) + (self.component is not None)


class Ad(_Keywords):
    """An ad. One that targets a product has that product's index, `3 * manufacturer + component`."""

    NONE = -2  # in a report: no ad was shown
    GENERIC = -1
    LIONEER_TV = 0
    LIONEER_AUDIO = 1
    LIONEER_DVD = 2
    PG_TV = 3
    PG_AUDIO = 4
    PG_DVD = 5
    FLAT_TV = 6
    FLAT_AUDIO = 7
    FLAT_DVD = 8
    UNKNOWN = 9  # names an unknown or incomplete product, so it suits nobody

    @classmethod
    def of(cls, manufacturer: str | None, component: str | None) -> Ad:
        """The ad that carries a product with these keywords."""
        product = (manufacturer, component)
        return cls(PRODUCTS.index(product)) if product in PRODUCTS else cls.UNKNOWN


def _table(values: Any) -> NDArray[Any]:
    table = np.array(values)
    table.flags.writeable = False
    return table


#: Per query: its focus level.
FOCUS_LEVEL: Ints = _table([query.level for query in Query])
#: Per query: the index of the manufacturer or component that it names, or -1.
QUERY_MANUFACTURER: Ints = _table([(None, *MANUFACTURERS).index(query.manufacturer) - 1 for query in Query])
QUERY_COMPONENT: Ints = _table([(None, *COMPONENTS).index(query.component) - 1 for query in Query])
#: Per query and product: whether that product's users ever type the query.
SEARCHERS: NDArray[np.bool_] = _table(
    [
        [query.manufacturer in (None, m) and query.component in (None, c) for m, c in PRODUCTS]
        for query in Query
    ]
)
#: Per query: the ad for an F2 query's product, and the generic ad elsewhere.
EXACT_ADS: Ints = _table(np.where(FOCUS_LEVEL == 2, 3 * QUERY_MANUFACTURER + QUERY_COMPONENT, Ad.GENERIC))
