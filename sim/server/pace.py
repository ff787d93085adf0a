"""How long a day waits for one remote agent.

The protocol has no word for "I am done". So each day's status is followed by a ping: the Java client
handles messages in order, and its pong thus follows every bundle that it sends that day. Other clients may
pong at once and bid later, or never pong, so a bundle is awaited too.
"""

SETTLE = 0.01  # for further bundles, when no pong will mark the last one
FIRST_PONG = 0.5  # until a client has shown whether it answers pings
LEAST_WAIT = 0.02
GONE_WAIT = 3.0  # for a lost connection to come back
LAST_DAY_WAIT = 1.0  # a bundle has no effect then, so a sound agent may send none
PARDON = 10  # days answered in a row, after which earlier misses are forgotten
MUTE_MISSES = 4  # what an agent starts with if it never bid in its previous game


class Pace:
    """Each day without an answer halves the next wait, so silence costs about two timeouts in all."""

    def __init__(self, timeout: float) -> None:
        self._timeout = timeout
        self.missed_days = 0
        self._misses = self._misses_in_a_row = self._answers_in_a_row = 0
        self._slowest = self._opened = 0.0
        self._bid_at: float | None = None
        self._settled_at = 0.0
        self.connect()

    def connect(self) -> None:
        self._pings = self._pongs = 0
        self._misses = self._misses_in_a_row = 0

    def start_game(self) -> None:
        mute = self.missed_days > 0 and not self._slowest
        self._misses = MUTE_MISSES if mute else 0
        self.missed_days = self._misses_in_a_row = 0
        self._slowest = 0.0

    def open_day(self, now: float) -> None:
        self._opened, self._bid_at = now, None
        self._pings += 1

    def pong(self) -> None:
        self._pongs = min(self._pongs + 1, self._pings)
        if self._pongs == self._pings:
            self._settled_at = 0.0

    def bid(self, now: float) -> None:
        if self._pongs and self._pings - self._pongs > 1:
            return  # it answers an earlier day
        self._bid_at = now
        self._slowest = max(self._slowest, now - self._opened, 1e-6)
        self._settled_at = now + (FIRST_PONG if (self._pings, self._pongs) == (1, 0) else SETTLE)

    def deadline(self, connected: bool, last_day: bool) -> float:
        """When the day may end, as things stand."""
        thinking = connected and self._pongs > 0 and self._pings - self._pongs == 1
        if thinking:
            wait = self._timeout
        elif self._bid_at is not None:
            wait = self._settled_at - self._opened
        elif not connected:
            wait = GONE_WAIT * 0.5**self._misses_in_a_row
        else:
            # An agent that bids on some days only still gets the time that it has been seen to need.
            usual = 4 * self._slowest * 0.5**self._misses_in_a_row
            wait = max(self._timeout * 0.5**self._misses, usual, LEAST_WAIT)
            if last_day:
                wait = min(wait, LAST_DAY_WAIT)
        return self._opened + min(wait, self._timeout)

    def close_day(self, last_day: bool) -> None:
        if self._bid_at is not None:
            self._misses_in_a_row = 0
            self._answers_in_a_row += 1
            if self._answers_in_a_row >= PARDON:
                self._misses = 0
        elif not last_day:
            self._answers_in_a_row = 0
            self._misses += 1
            self._misses_in_a_row += 1
            self.missed_days += 1
