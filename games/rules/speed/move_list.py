"""A replay's move list. It holds only what both players saw, and two lines for each play at most."""

from collections.abc import Iterable
from typing import NamedTuple

from games.engine.cards import Cards, Seat
from games.engine.events import Ended, Entry, Paused, Started
from games.rules.speed.events import Dealt, Drew, Flipped, Played, Reshuffled


class Line(NamedTuple):
    seq: int
    until: int
    """Its last event."""
    type: str
    batches: tuple[Cards, ...] = ()
    """A player's cards on one pile, parted where they drew. Or else the two cards that were turned up last."""
    seat: Seat | None = None
    pile: int | None = None
    auto: bool = False

    @property
    def cards(self) -> Cards:
        return sum(self.batches, ())


def move_list(entries: Iterable[Entry]) -> list[Line]:
    lines: list[Line] = []
    centre: Cards = ()
    drew: set[Seat] = set()
    for seq, _, event in entries:
        match event:
            case Dealt(centre=(left, right)):
                centre = left + right
                lines.append(Line(seq, seq, event.type))
            case Started():
                lines.append(Line(seq, seq, event.type, (centre,)))
            case Played():
                _add_play(lines, Line(seq, seq, event.type, (event.cards,), event.seat, event.pile, event.auto), drew)
                drew.clear()
            case Drew():
                drew.add(event.seat)
            case Flipped():
                _add_break(lines, Line(seq, seq, event.type, (event.cards,)))
            case Reshuffled(centre=(left, right)):
                _add_break(lines, Line(seq, seq, event.type, (left[:1] + right[:1],)))
            case Paused() if lines:
                _add_break(lines, Line(seq, seq, event.type))
            case Ended():
                lines.append(Line(seq, seq, event.type))
    return lines


def _add_play(lines: list[Line], play: Line, drew: set[Seat]) -> None:
    last = lines[-1]
    if (last.seat, last.pile, last.auto) != (play.seat, play.pile, play.auto):
        lines.append(play)
    elif play.seat in drew:
        lines[-1] = last._replace(until=play.seq, batches=last.batches + play.batches)
    else:
        lines[-1] = last._replace(until=play.seq, batches=(*last.batches[:-1], last.batches[-1] + play.cards))


def _add_break(lines: list[Line], line: Line) -> None:
    """Flips, reshuffles and pauses with no play between them are one line, which shows the last cards turned up."""
    last = lines[-1]
    if last.type not in ("flipped", "reshuffled", "paused"):
        lines.append(line)
    else:
        lines[-1] = (line if line.batches else last)._replace(seq=last.seq, until=line.seq)
