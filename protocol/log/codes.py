"""The numbers by which a log names participants and kinds of record."""

from enum import IntEnum

#: Participant indices. The advertisers follow in seat order.
COORDINATOR, USERS, PUBLISHER, FIRST_ADVERTISER = range(4)


class Role(IntEnum):
    PUBLISHER = 0
    ADVERTISER = 1
    USERS = 2


class Update(IntEnum):
    BALANCE = 100
    USERS = 200  # plus the state's index
    BUNDLE = 300
    IMPRESSIONS = 301
    CLICKS = 302
    CONVERSIONS = 303
    QUERY_REPORT = 304
    SALES_REPORT = 305
    PUBLISHER_INFO = 306
    ADVERTISER_INFO = 307
