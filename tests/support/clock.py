import heapq
import itertools
import time

from games.push.stalls import Stalls


class Timer:
    def __init__(self, callback):
        self.callback = callback

    def cancel(self):
        self.callback = None


class FakeClock:
    """Stands still until told to move. `settle` is awaited after each timer, so that its work is done first."""

    def __init__(self, settle, start=None):
        self.ms = time.time_ns() // 1_000_000 if start is None else start
        self.stepped = 0
        self._settle = settle
        self._timers = []
        self._order = itertools.count()

    def now(self):
        return self.ms

    def wall(self):
        return self.ms + self.stepped

    def call_later(self, ms, callback):
        timer = Timer(callback)
        heapq.heappush(self._timers, (self.ms + ms, next(self._order), timer))
        return timer

    async def advance(self, ms, until=lambda: False):
        end = self.ms + ms
        await self._settle()
        while self._timers and self._timers[0][0] <= end and not until():
            at, _, timer = heapq.heappop(self._timers)
            if timer.callback:
                self.ms = max(self.ms, at)
                timer.callback()
                # Most timers only look for stalls, and start no work.
                if not isinstance(getattr(timer.callback, "__self__", None), Stalls):
                    await self._settle()
        if not until():
            self.ms = end

    def catch_up(self):
        """With the real time, by which views stamp what they store."""
        self.ms = max(self.ms, time.time_ns() // 1_000_000 + 1)

    def jump(self, ms):
        """Time passes with no timer ringing, as when the server is stopped."""
        self.ms += ms
