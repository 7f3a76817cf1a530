"""How often a lane fetches. A fetch, a call of the decoder and a send cost as much as several requests do."""

import time

_SHORTEST, _LONGEST = 0.012, 0.04  # seconds from one batch to the next, under load
_BUSY_SHARE = 0.25  # of the time, as far as those allow
_BURST_SECONDS = 12 * _SHORTEST  # so that the records of one request on a quiet stream never wait
_IDLE_SECONDS = 2


class FetchSizer:
    """A token bucket that lets batches fill under load. It also knows when there has long been nothing to do."""

    def __init__(self) -> None:
        self._paid_until = 0.0
        self._last_news = time.monotonic()

    def note_news(self) -> None:
        self._last_news = time.monotonic()

    def count_batch(self, cpu_seconds: float, is_full: bool) -> None:
        self.note_news()
        interval = 0 if is_full else min(max(cpu_seconds / _BUSY_SHARE, _SHORTEST), _LONGEST)
        self._paid_until = max(self._paid_until, time.monotonic() - _BURST_SECONDS) + interval

    def seconds_to_wait(self) -> float:
        return max(0.0, self._paid_until - time.monotonic())

    def is_idle(self) -> bool:
        return time.monotonic() - self._last_news > _IDLE_SECONDS
