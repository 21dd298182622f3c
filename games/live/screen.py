"""What one viewer's browsers show. A seat's tabs share a screen, and so do all spectators: it is rendered once."""

from collections.abc import Callable, Sequence

from games.boards import render
from games.engine.cards import Seat
from games.engine.events import Entry, PlayerEvent
from games.engine.parts import Regions
from games.engine.scene import scene
from games.live.pacer import Pacer
from games.live.regions import all_regions, clocks, room
from games.live.table import Table
from games.push import presence


class Screen:
    def __init__(self, table: Table, seat: Seat | None) -> None:
        self._table, self._seat = table, seat
        self._regions: Regions = {}
        self._seq = -1
        self._surroundings: object = None
        self._frame = ""
        self._pacer = Pacer() if seat is None else None
        self.frame_count = 0
        """Counts the frames, so that a socket can tell whether it has sent the latest."""

    def everything(self) -> str:
        # Who is present may be a moment old. Bringing that up to date here would make a frame that nobody else is sent.
        if not self._regions:
            self.changes(())
        return render.swaps(self._regions)

    def send(self, push: Callable[[str], None], frame: str) -> None:
        """Players get theirs at once, and spectators in turn."""
        self._pacer.send(push, frame) if self._pacer else push(frame)

    def changes(self, entries: Sequence[Entry]) -> str:
        """The regions that the latest change touched, and its cues. Every socket that asks gets the same."""
        table = self._table
        if entries and table.state.seq == self._seq:
            return self._frame
        events = [entry.event for entry in entries]
        # Most changes are a player's move and nothing else, which cannot touch what surrounds the board.
        only_moves = bool(events) and all(isinstance(event, PlayerEvent) for event in events)
        surroundings = self._surroundings
        if not only_moves:
            present = presence.members(room(table.terms.id))
            surroundings = (table.terms, table.outage, dict(present))
            if (table.state.seq, surroundings) == (self._seq, self._surroundings):
                return self._frame
        seen = scene(table.state, self._seat)
        regions = seen.regions() | clocks(seen) if only_moves else all_regions(seen, table.terms, present, table.outage)
        changed = render.changed(self._regions, regions)
        frame = render.swaps(changed)
        if cues := render.cues(seen, events, table.terms.names):
            frame += f'<div id="cues" hx-swap-oob="innerHTML">{"".join(cues)}</div>'
        # Only now, so that a frame which failed to render is not taken for sent.
        self._regions.update(changed)
        self._frame, self._seq, self._surroundings = frame, table.state.seq, surroundings
        self.frame_count += 1
        return self._frame
