"""All that one viewer may know of a match at one moment. Pages, bots and the API get this, never the state."""

from collections.abc import Sequence
from typing import Any

from msgspec import Struct

from games.engine import clocks
from games.engine.cards import Pair, Viewer, put
from games.engine.events import Ended
from games.engine.game import AnyGame, Phase
from games.engine.moves import Move, SayReady
from games.engine.parts import Regions
from games.engine.state import MatchState


class Scene(Struct, frozen=True):
    game: AnyGame
    viewer: Viewer
    phase: Phase
    view: Any
    """The game's own view. None before the deal."""
    seated: bool
    ready: Pair[bool]
    deadlines: Pair[int | None]
    """When a clock next acts on each seat."""
    last_warning: Pair[bool]
    """Whether that seat loses, instead of being moved for, when its deadline comes."""
    moved_for: Pair[bool]
    """Whether a clock made that seat's latest move, in a match that is still going on."""
    resumes_at: int | None
    pings: Pair[int | None]
    result: Ended | None
    played_ms: int | None
    """The time in play, once the match has ended."""
    abandoned_for: clocks.AbandonedFor | None
    guided: bool = False
    correspondence: bool = False

    def regions(self) -> Regions:
        """The game's own board, without the clocks and the rest of the page."""
        regions = self.game.presentation.regions(self.view, self.phase, self.result)
        if self.guided and self.game.guide:
            regions["coach"] = self.game.guide.coach(self.view if self.viewer == 0 and not self.result else None)
        return regions


def scene(state: MatchState, viewer: Viewer) -> Scene:
    deadlines: Pair[int | None] = (None, None)
    last_warning = (False, False)
    for clock in clocks.running(state):
        for seat in clock.seats:
            deadline = deadlines[seat]
            if deadline is None or clock.at < deadline:
                deadlines = put(deadlines, seat, clock.at)
                if clock.does == "move" and state.strikes[seat] >= clocks.strikes_allowed(state):
                    last_warning = put(last_warning, seat, True)
    return Scene(
        game=state.game,
        viewer=viewer,
        phase=state.phase,
        view=None if state.board is None else state.game.visibility.view(state.board, viewer),
        seated=state.seated,
        ready=(state.nonces[0] is not None, state.nonces[1] is not None),
        deadlines=deadlines,
        last_warning=last_warning,
        moved_for=(False, False) if state.result else (state.strikes[0] > 0, state.strikes[1] > 0),
        resumes_at=None if state.paused_at is None else state.paused_at + clocks.PAUSE_LASTS,
        pings=state.pings,
        result=state.result,
        played_ms=state.played_ms if state.result else None,
        abandoned_for=clocks.abandoned_for(state),
        guided=state.guided,
        correspondence=state.correspondence,
    )


def legal_moves(scene: Scene) -> Sequence[Move]:
    seat = scene.viewer
    if not isinstance(seat, int):
        return []
    if scene.phase == "waiting":
        return [] if scene.ready[seat] else [SayReady("")]
    return scene.game.visibility.legal(scene.view, seat) if scene.phase in ("setup", "playing") else []
