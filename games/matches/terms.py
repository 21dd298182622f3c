"""A match's terms as plain data, safe to keep on the event loop."""

from datetime import datetime
from typing import NamedTuple

from games.engine.cards import Pair, Seat
from games.engine.events import Event
from games.engine.game import AnyGame, Options
from games.engine.state import MatchState
from games.matches.models import Match


class Sitter(NamedTuple):
    name: str
    """For pages."""
    player_id: int | None = None
    is_bot: bool = False
    has_profile: bool = False
    plays_as: str | None = None
    """The present name of a built-in bot's level, which need not be the name that it sat down with."""
    label: str = ""

    @property
    def recorded_name(self) -> str:
        """For the API."""
        return self.label or self.name

    @property
    def level(self) -> str | None:
        """Set for a built-in bot: the name to give `Game.bot`."""
        return (self.plays_as or self.recorded_name) if self.is_bot and self.player_id is None else None


class Terms(NamedTuple):
    id: str
    game: AnyGame
    options: Options
    seed: str
    created_ms: int
    rated: bool
    sitters: Pair[Sitter | None]
    casual_reason: str = ""
    """A `Match.CasualReason`, if it was asked for as rated and is not."""
    origin: str = ""
    """Its kind, if the match has no deal of its own."""
    opening: tuple[Event, ...] = ()
    private_until: datetime | None = None
    tournament: str = ""
    """Its ID, if the match is part of one."""

    def __repr__(self) -> str:
        # The seed must not reach a log.
        return f"<Terms {self.id}>"

    @property
    def correspondence(self) -> bool:
        return "correspondence" in self.options

    @property
    def names(self) -> Pair[str]:
        first, second = (sitter.name if sitter else "" for sitter in self.sitters)
        return first, second

    def seat_of(self, player_id: int | None) -> Seat | None:
        seats = (seat for seat, sitter in enumerate(self.sitters) if sitter and sitter.player_id == player_id)
        return None if player_id is None else next(seats, None)

    def blank_state(self) -> MatchState:
        guided = self.origin == "guide"
        return MatchState(self.game, self.options, self.opening, guided, in_tournament=bool(self.tournament))


def terms_of(match: Match) -> Terms:
    game, created_ms = match.rulebook, round(match.created_at.timestamp() * 1000)
    sitters = {
        seat.number: Sitter(
            seat.name,
            seat.player_id,
            seat.is_bot,
            has_profile=bool(seat.player and (seat.player.is_person or seat.player.is_bot)),
            plays_as=game.levels.get(seat.level) if seat.level else None,
            label=seat.label,
        )
        for seat in match.seats.select_related("player")
    }
    blank = match.blank_state()
    return Terms(
        id=match.id,
        game=game,
        options=blank.options,
        seed=match.seed,
        created_ms=created_ms,
        rated=match.rated,
        sitters=(sitters.get(0), sitters.get(1)),
        casual_reason=match.casual_reason,
        origin=match.origin["kind"] if match.origin else "",
        opening=blank.opening,
        private_until=match.private_until,
        tournament=match.tournament,
    )
