"""What one viewer's browsers show. A seat's tabs share a screen, and so do all spectators: it is rendered once."""

from collections.abc import Sequence
from weakref import WeakValueDictionary

from games.boards import render
from games.engine.cards import Seat
from games.engine.events import Entry, PlayerEvent
from games.engine.parts import Regions
from games.engine.scene import scene
from games.live.regions import all_regions, clocks, room
from games.live.table import Table
from games.push import presence


class Screen:
    def __init__(self, table: Table, seat: Seat | None) -> None:
        self._table, self._seat = table, seat
        self._regions: Regions = {}
        self._seq = -1
        self._company: object = None
        self._news = ""
        self.edition = 0
        """Counts the frames, so that a socket can tell whether it has sent the latest."""

    def everything(self) -> str:
        self.news(())
        return render.swaps(self._regions)

    def news(self, entries: Sequence[Entry]) -> str:
        """The regions that the latest change touched, and its cues. Every socket that asks gets the same."""
        table = self._table
        if entries and table.state.seq == self._seq:
            return self._news
        events = [entry.event for entry in entries]
        # Most changes are a player's move and nothing else, which cannot touch what surrounds the board.
        only_moves = bool(events) and all(isinstance(event, PlayerEvent) for event in events)
        company = self._company
        if not only_moves:
            present = presence.members(room(table.terms.id))
            company = (table.terms, table.outage, dict(present))
            if (table.state.seq, company) == (self._seq, self._company):
                return self._news
        seen = scene(table.state, self._seat)
        regions = seen.regions() | clocks(seen) if only_moves else all_regions(seen, table.terms, present, table.outage)
        changed = render.changed(self._regions, regions)
        news = render.swaps(changed)
        if cues := render.cues(seen, events, table.terms.names):
            news += f'<div id="cues" hx-swap-oob="innerHTML">{"".join(cues)}</div>'
        # Only now, so that a frame which failed to render is not taken for sent.
        self._regions.update(changed)
        self._news, self._seq, self._company = news, table.state.seq, company
        self.edition += 1
        return self._news


_screens: WeakValueDictionary[tuple[Table, Seat | None], Screen] = WeakValueDictionary()


def screen_for(table: Table, seat: Seat | None) -> Screen:
    return _screens.setdefault((table, seat), Screen(table, seat))
