"""The contract that a game fulfils. B is its whole board, and V is what one viewer sees of it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from games.engine.cards import Cards, Seat, Viewer
from games.engine.events import Deal, Entry, Event
from games.engine.moves import Move, Refusal
from games.engine.parts import Part, Regions
from games.engine.review import Review
from games.engine.shuffle import Shuffle

if TYPE_CHECKING:
    from games.engine.scene import Scene
    from games.engine.state import MatchState

B = TypeVar("B")
V = TypeVar("V")

Options: TypeAlias = Mapping[str, bool]
Phase: TypeAlias = Literal["waiting", "setup", "countdown", "playing", "paused", "ended"]
# The same key always gives the same dice, so every process agrees on what a bot does and when.
Luck: TypeAlias = Callable[[str], Random]

LEVELS = ("easy", "medium", "hard")


class Alarm(NamedTuple):
    """Unless something happens first, at this time a move is made for `seat`, or with none, the game steps."""

    at: int
    seat: Seat | None = None


class Plan(NamedTuple):
    at: int
    move: Move


@dataclass(frozen=True, eq=False, repr=False)
class Game(Generic[B, V]):
    name: str
    title: str
    rules: int
    """The version of the rules, as written in records."""
    defaults: Options
    """Every option. All games have `jokers` and `timed`."""
    races: bool
    """Whether the quicker move wins, so that connections must be evened out."""
    events: tuple[type[Event], ...]
    moves: tuple[type[Move], ...]

    # The fold. Times are milliseconds since the match was created.
    deal: Callable[[Options, Cards], Deal]
    begin: Callable[[Options, Any, int], B]
    evolve: Callable[[B, Event, int], B]
    phase: Callable[[B], Phase]

    # The referee.
    decide: Callable[[B, Seat, Move, int], Sequence[Event] | Refusal]
    move_behind: Callable[[B, Event], Move | None]
    """The move by the event's `seat` that leads to it, even by being refused. None if no move does so directly."""
    order_behind: Callable[[Event], Cards]
    """The shuffle that leads to this event, or nothing. With it a record can be checked without its seed."""

    # The clocks.
    alarms: Callable[[B], Sequence[Alarm]]
    step: Callable[[B, Shuffle], Sequence[Event]]
    """What the game does next by itself, whenever that is."""
    auto_move: Callable[[B, Seat], Sequence[Event]]
    awaited: Callable[[B], Sequence[Seat]]
    """The seats that could move a card now."""
    restart_clocks: Callable[[B, int], B]

    # What leaves the server. Nothing below `redact` is given the board.
    view: Callable[[B, Viewer], V]
    redact: Callable[[Event, Viewer], Event | None]
    """The event with the cards that this viewer may not see taken out, or None if all of it is private."""
    legal: Callable[[V, Seat], Sequence[Move]]
    api_view: Callable[[V], dict[str, Any]]
    plan: Callable[[str, V, Seat, Luck], Plan | None]
    """What a bot of this level does next and when, unless the view changes first."""
    regions: Callable[["Scene"], Regions]
    """The same ids at every moment, before the deal too."""
    cue: Callable[[V, Event], Part | None]
    """A redacted event in words, for move lists, screen readers and animations. The view is from after it."""

    # Afterwards, when nothing is secret.
    review: Callable[[Iterable[tuple[Entry, "MatchState"]]], Review]
    """Findings about a finished match, from each entry with the state after it."""

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    def options(self, chosen: Mapping[str, object]) -> dict[str, bool]:
        """Every option, with the chosen ones changed. Raises ValueError for one that cannot be set."""
        for name, value in chosen.items():
            if name not in self.defaults:
                raise ValueError(f"{self.name} has no option {name!r}; it has {', '.join(self.defaults)}")
            if not isinstance(value, bool):
                raise ValueError(f"option {name!r} must be true or false")
        return {name: bool(chosen.get(name, default)) for name, default in self.defaults.items()}


AnyGame: TypeAlias = Game[Any, Any]
