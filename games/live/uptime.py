"""For how long this process has been able to take moves.

A sleeping correspondence match is found late as a matter of course, so its lateness tells nothing. Its clock ran out
during an outage if that was before the present spell of service began.
"""

from games.engine.clocks import OVERDUE
from games.live.clock import Clock


class Uptime:
    def __init__(self, clock: Clock, beats_every: int) -> None:
        self._clock, self._longest_silence = clock, beats_every + OVERDUE
        self._since = clock.now()
        self._last_beat: tuple[int, int] | None = None

    def beat(self) -> None:
        """The process is running, and the database has just answered."""
        if self._is_silent():
            self._since = max(self._since, self._clock.now())
        self._last_beat = (self._clock.now(), self._clock.wall())

    def interrupt(self) -> None:
        """The database has just failed. Nothing says when that ends, so it counts for a little longer. Any thread."""
        self._since = self._clock.now() + OVERDUE

    def served_for(self) -> int:
        """In milliseconds."""
        return 0 if self._is_silent() else max(self._clock.now() - self._since, 0)

    def _is_silent(self) -> bool:
        """Just started, frozen or asleep. Time that was skipped by setting the system clock was no player's either."""
        if self._last_beat is None:
            return True
        now, wall = self._last_beat
        return max(self._clock.now() - now, self._clock.wall() - wall) > self._longest_silence
