"""What one viewer's browsers show. A seat's tabs share a screen, and so do all spectators: it is rendered once."""

from collections.abc import Sequence
from weakref import WeakValueDictionary

from games.boards import render
from games.engine.cards import Seat
from games.engine.events import Entry
from games.engine.parts import Regions
from games.engine.scene import scene
from games.live.regions import all_regions, room
from games.live.table import Table
from games.push import presence


class Screen:
    def __init__(self, table: Table, seat: Seat | None) -> None:
        self._table, self._seat = table, seat
        self._regions: Regions = {}
        self._drawn_for: object = None
        self._news = ""
        self.edition = 0

    def everything(self) -> str:
        self.news(())
        return render.swaps(self._regions)

    def news(self, entries: Sequence[Entry]) -> str:
        """The regions that the latest change touched, and its cues. Every socket that asks gets the same."""
        table = self._table
        present = presence.members(room(table.terms.id))
        moment = (table.state.seq, table.outage, present)
        if moment != self._drawn_for:
            now = scene(table.state, self._seat)
            regions = all_regions(now, table.terms, present, table.outage)
            self._news = render.swaps(render.changed(self._regions, regions))
            if cues := render.cues(now, [entry.event for entry in entries], table.terms.names):
                self._news += f'<div id="cues" hx-swap-oob="innerHTML">{"".join(cues)}</div>'
            self._regions, self._drawn_for = regions, moment
            self.edition += 1
        return self._news


_screens: WeakValueDictionary[tuple[Table, Seat | None], Screen] = WeakValueDictionary()


def screen_for(table: Table, seat: Seat | None) -> Screen:
    return _screens.setdefault((table, seat), Screen(table, seat))
