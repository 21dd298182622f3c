"""One view of a replay, ready to be served at any step.

It is a few arrays and compressed blocks, however long the match: an object for each frame would hold up the tables
while it was unpickled. zlib lets go of the interpreter while it works.
"""

import zlib
from array import array
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import msgspec
from django.template.loader import render_to_string
from django.utils.html import escape
from django.utils.safestring import SafeString

from games.boards import render
from games.engine.cards import Pair, Viewer
from games.engine.parts import Regions
from games.engine.record import Record
from games.replays.address import Address
from games.replays.receipt import receipt
from games.replays.replay import Frame, Replay, first_step
from games.replays.zipped import ZippedJson

STEPS_A_BLOCK = 64


class Moment(NamedTuple):
    """The part of a `Frame` that the page needs for any step."""

    seq: int
    at: int
    time: int


class BuiltReplay:
    def __init__(self, record: Record, viewer: Viewer, names: Pair[str]) -> None:
        replay = Replay(record, viewer, names)
        self.length, self.has_times, self.deal = replay.length, replay.has_times, replay.deal
        self.stops, self.turns = array("i", replay.stops), replay.turns
        self.first_step = first_step(record)
        self.receipt = receipt(record)
        self.frames_json = ZippedJson.of(msgspec.json.encode(replay.as_data(), enc_hook=_plain))
        self._ats = array("q", [frame.at for frame in replay.frames])
        self._times = array("q", [frame.time for frame in replay.frames])
        self._boards = list(_blocks(replay.frames))
        self.last = self[len(replay.frames)]
        moves = [frame for frame in replay.frames if frame.cues]
        self._move_steps = array("i", [row.seq for row in replay.lines or moves])
        context = {"game": record.game, "names": names, "replay": replay, "moves": moves, "here": Address(1, viewer)}
        self._moves = zlib.compress(render_to_string("replays/_moves.html", context).encode())

    def __getitem__(self, step: int) -> Moment:
        return Moment(step, self._ats[step - 1], self._times[step - 1])

    def step_at(self, time: int) -> int:
        return self.stops[max(bisect_right(self.stops, time, key=lambda step: self[step].time) - 1, 0)]

    def regions(self, step: int) -> dict[str, SafeString]:
        block, place = divmod(step - 1, STEPS_A_BLOCK)
        changes = msgspec.json.decode(zlib.decompress(self._boards[block]))[: place + 1]
        return {name: SafeString(html) for changed in changes for name, html in changed.items()}

    def move_list(self, here: Address) -> SafeString:
        """With the latest move marked, and links that keep the pace. No name is touched: its quotes are escaped."""
        html = zlib.decompress(self._moves).decode()
        if reached := bisect_right(self._move_steps, here.step):
            row = f'<li data-seq="{self._move_steps[reached - 1]}"'
            html = html.replace(row, f'{row} aria-current="step"', 1)
        if here.pace_query:
            html = html.replace('" data-step="', f'{escape(here.pace_query)}" data-step="')
        return SafeString(html)


def _blocks(frames: Sequence[Frame]) -> Iterator[bytes]:
    """Each has the whole board at its first step, and then what each further step changes."""
    shown: Regions = {}
    for start in range(0, len(frames), STEPS_A_BLOCK):
        changes = [frame.changes for frame in frames[start : start + STEPS_A_BLOCK]]
        changes[0] = shown | changes[0]
        shown = {name: piece for changed in changes for name, piece in changed.items()}
        drawn = [{name: render.html(piece) for name, piece in changed.items()} for changed in changes]
        yield zlib.compress(msgspec.json.encode(drawn, enc_hook=_plain))


def _plain(html: SafeString) -> str:
    """msgspec takes no subclass of str."""
    return html[:]
