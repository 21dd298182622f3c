"""A whole match as one viewer saw it: a frame for each event, drawn from the live table's own regions and cues."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypedDict

from django.utils.safestring import SafeString

from games.boards import render
from games.engine.cards import SEATS, Pair, Viewer
from games.engine.events import Deal, Pinged, TookOver, Unknown
from games.engine.parts import Part, Regions, part
from games.engine.record import Record
from games.engine.scene import Scene, scene
from games.live.regions import clocks

# Milliseconds. The first is long enough to leave a 3-2-1 as it was.
LONGEST_WAIT = 3_000
UNTIMED_STEP = 1_000


class Frame(NamedTuple):
    seq: int
    at: int
    time: int
    """When playback reaches it: like `at`, with the long waits shortened."""
    changes: Regions
    cues: Sequence[SafeString]
    is_stop: bool
    """Whether this viewer noticed anything. Back and next pass over the other frames."""
    turn: int | None
    """Set where a numbered turn begins."""


class FrameData(TypedDict):
    at: int
    time: int
    changes: dict[str, int]
    """A region's contents recur, so each is sent once, in `parts`, and named here by its number."""
    cues: str


class ReplayData(TypedDict):
    """frames.json, for static/js/replay/replay.js."""

    frames: list[FrameData]
    parts: list[SafeString]
    deal: int
    stops: list[int]
    turns: list[int]


class Replay:
    def __init__(self, record: Record, viewer: Viewer, names: Pair[str]) -> None:
        self.frames = list(_frames(record, viewer, names))
        self.stops = [frame.seq for frame in self.frames if frame.is_stop]
        self.length = max(self.frames[-1].time, 1)
        self.has_times = _has_times(record)
        self.deal = deal_step(record)
        turns = [frame.seq for frame in self.frames if frame.turn]
        self.turns = [self.deal, *turns, len(self.frames)] if turns else []
        move_list = record.game.presentation.move_list
        self.lines = move_list(record.entries) if move_list else ()

    def __getitem__(self, step: int) -> Frame:
        return self.frames[step - 1]

    def as_data(self) -> ReplayData:
        numbers: dict[Part, int] = {}
        frames: list[FrameData] = [
            {
                "at": frame.at,
                "time": frame.time,
                "changes": {name: numbers.setdefault(piece, len(numbers)) for name, piece in frame.changes.items()},
                "cues": "".join(frame.cues),
            }
            for frame in self.frames
        ]
        parts = [render.html(piece) for piece in numbers]
        return {"frames": frames, "parts": parts, "deal": self.deal, "stops": self.stops, "turns": self.turns}


def _regions(seen: Scene) -> Regions:
    return seen.regions() | clocks(seen) | _seat_statuses(seen)


def deal_step(record: Record) -> int:
    return next(seq for seq, _, event in record.entries if isinstance(event, Deal))


def first_step(record: Record) -> int:
    """Where its own players began: the deal, or the position that they took over."""
    return _took_over_at(record) or deal_step(record)


def _took_over_at(record: Record) -> int:
    return next((seq for seq, _, event in record.entries if isinstance(event, TookOver)), 0)


def before(steps: Sequence[int], step: int) -> int:
    """The nearest of these steps before that one, or that one if there is none."""
    place = bisect_left(steps, step)
    return steps[place - 1] if place else step


def after(steps: Sequence[int], step: int) -> int:
    place = bisect_right(steps, step)
    return steps[place] if place < len(steps) else step


def _seat_statuses(seen: Scene) -> Regions:
    winner = seen.result.winner if seen.result else None
    template = "replays/seat_status.html"
    return {f"seat-status-{seat}": part(template, ping=seen.pings[seat], won=seat == winner) for seat in SEATS}


def _has_times(record: Record) -> bool:
    """A match written down at a real table may have none."""
    return record.entries[-1].at - record.entries[0].at >= UNTIMED_STEP


def _frames(record: Record, viewer: Viewer, names: Pair[str]) -> Iterator[Frame]:
    # Events that were copied from another match all have one time.
    untimed_until = _took_over_at(record) if _has_times(record) else len(record.entries)
    shown: Regions = {}
    stop_at, stop_time = record.entries[0].at, 0
    for (seq, at, event), state in record.steps():
        seen = scene(state, viewer)
        drawn = _regions(seen)
        changes, shown = render.changed(shown, drawn), drawn
        cues = render.cues(seen, [event], names, by_name=True)
        is_stop = seq == 1 or (bool(changes or cues) and not isinstance(event, Pinged | Unknown))
        time = stop_time + (UNTIMED_STEP if 1 < seq <= untimed_until else min(at - stop_at, LONGEST_WAIT))
        if is_stop:
            stop_at, stop_time = at, time
        yield Frame(seq, at, time, changes, cues, is_stop, getattr(event, "turn", None))
