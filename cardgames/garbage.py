"""When to make a full collection of garbage, which stops every table for a tenth of a second or several."""

import gc

from cardgames.quotas import MIB
from games.live.registry import TableRegistry

LOOK_EVERY = 5.0
# In collections of the middle generation, of which a busy evening has about one a second. Python's own figure is 10.
IN_A_LULL = 30
AT_THE_LATEST = 600
# Python counts objects, not their size, and a few requests in a hundred are left over with their bodies.
AFTER_BODIES_OF = 1024 * MIB


class Collector:
    def __init__(self, tables: TableRegistry) -> None:
        self._tables, self._bodies = tables, 0

    def take_over(self) -> None:
        """For `serve`, which has the process to itself."""
        # Loaded code never becomes garbage, and need not be gone through again.
        gc.collect()
        gc.freeze()
        gc.set_threshold(*gc.get_threshold()[:2], AT_THE_LATEST)

    def note_bodies(self, size: int) -> None:
        """Of a request and its answer."""
        self._bodies += size
        if self._bodies >= AFTER_BODIES_OF:
            self._collect()

    async def collect_in_a_lull(self) -> None:
        states = (table.state for table in self._tables.tables.values())
        racing = any(state.game.real_time and state.phase in ("countdown", "playing") for state in states)
        if gc.get_count()[2] >= IN_A_LULL and not racing:
            self._collect()

    def _collect(self) -> None:
        self._bodies = 0
        gc.collect()
