"""The contract that a game fulfils. docs/adding-a-game.md shows where each part goes.

B is the game's whole board, secrets included, and V is what one viewer sees of it. Both are immutable. Every function
is pure: the same arguments give the same answer in every process. Times are milliseconds since the match was created.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from msgspec import Struct

from games.engine.cards import Cards, Pair, Seat, Viewer
from games.engine.events import Deal, Ended, Entry, Event
from games.engine.moves import Delay, Move, Refusal
from games.engine.parts import Part, Regions
from games.engine.shuffle import Shuffle

B = TypeVar("B")
V = TypeVar("V")

Options: TypeAlias = Mapping[str, bool]
Phase: TypeAlias = Literal["waiting", "setup", "countdown", "playing", "paused", "ended"]
# The same key always gives the same random numbers, so every process agrees on what a bot does and when.
RandomFor: TypeAlias = Callable[[str], Random]

# Every game has three levels with these names. Any other is called `level N`.
LEVELS = ("easy", "medium", "hard")


class Alarm(NamedTuple):
    """Unless something happens first, at this time a move is made for `seat`, or with none, the game steps."""

    at: int
    seat: Seat | None = None


class Search(NamedTuple):
    """A move that takes too long to find on the event loop. It can be pickled, and equal ones find the same move."""

    find: Callable[[Any], Move]
    knowledge: Hashable

    def run(self) -> Move:
        return self.find(self.knowledge)


class Plan(NamedTuple):
    at: int
    move: Move | Search


@dataclass(frozen=True)
class Rules(Generic[B]):
    """What can happen, and what follows. Readiness, resigning, pauses and the idle clock are the engine's."""

    events: tuple[type[Event], ...]
    """The game's own. Their tags and fields are stored, so they never change. The deal's tag is `dealt`."""
    moves: tuple[type[Move], ...]
    """The game's own, as players and programs send them. One that comes twice or late must not play another card."""
    deal: Callable[[Options, Cards], Deal]
    """Lays out a shuffled deck. The event lists every card, so that a replay needs no seed."""
    begin: Callable[[Options, Any, int], B]
    """The board after that event, at that time."""
    evolve: Callable[[B, Event, int], B]
    """The board after any later event. It judges nothing, and an event that it does not know changes nothing."""
    phase: Callable[[B], Phase]
    """`setup`, `countdown` or `playing`."""
    decide: Callable[[B, Seat, Move, int], Sequence[Event] | Refusal]
    """All that a move at that time leads to, `Ended` included. It refuses any bad move, and never raises."""
    move_behind: Callable[[B, Event], Move | None]
    """The move by the event's `seat` that leads to it, even by being refused. None if no move does so directly."""
    order_behind: Callable[[Event], Cards]
    """The shuffle that leads to this event, or nothing. With it a record can be checked without its seed."""
    alarms: Callable[[B], Sequence[Alarm]]
    """The game's running clocks. An untimed match has none that names a seat."""
    step: Callable[[B, Shuffle], Sequence[Event]]
    """What the game does next by itself, whenever that is. When an alarm without a seat is due, it is not empty."""
    auto_move: Callable[[B, Seat], Sequence[Event]]
    """The move made for a seat whose alarm is due, marked `auto`."""
    awaited: Callable[[B], Sequence[Seat]]
    """The seats that could move a card now. If it is one alone, that seat loses a match that stands idle."""
    restart_clocks: Callable[[B, int], B]
    """The board when a pause ends at that time: no card has moved, and every alarm has its full wait again."""
    decide_delayed: Callable[[B, Seat, Move, int, Delay], Sequence[Event] | Refusal] | None = None
    """Only for a game that penalises lateness: `decide`, with the server's delay not held against the player."""
    could_know: Callable[[B, Seat, Move], bool] | None = None
    """Only for a race: False if the move names a card that the seat had not yet been shown on this board."""


@dataclass(frozen=True)
class Visibility(Generic[B, V]):
    """What a viewer sees. While a match runs, all that leaves the server has passed through `view` or `redact`."""

    view: Callable[[B, Viewer], V]
    """Two boards that differ only in cards hidden from this viewer give equal views."""
    redact: Callable[[Event, Viewer], Event | None]
    """The event with the cards that this viewer may not see taken out, or None if all of it is private."""
    legal: Callable[[V, Seat], Sequence[Move]]
    """Moves that this seat can send as they are. Not always all of them, but never none while it is awaited."""
    api_view: Callable[[V], dict[str, Any]]
    """The bot API's `view`. Programs rely on its keys."""


@dataclass(frozen=True)
class Presentation(Generic[V]):
    """Which templates show a view, and with what. The words are in the templates."""

    regions: Callable[[V | None, Phase, Ended | None], Regions]
    """The board, from the view, the match's phase and its result. The same ids always, also before the deal (None)."""
    cue: Callable[[V, Event], Part | None]
    """A redacted event in words, for move lists, screen readers and animations. The view may be some events later."""
    ending: Callable[[V, Ended, Seat], tuple[Part, Part]]
    """For the result, from this seat's side: how the cards decided it (empty if they did not), and the margin."""
    move_list: Callable[[Sequence[Entry]], Sequence[Any]] | None = None
    """A replay's lines, if a cue for each event is too many. Each spans the events from its `seq` to its `until`."""


class Step(NamedTuple, Generic[B]):
    """An entry of a finished match, from the deal on, and how things stood after it."""

    entry: Entry
    board: B
    phase: Phase
    lags: Pair[int]
    """How much of each seat's time goes on its connection and on the referee's delay."""


class Reaction(NamedTuple):
    seq: int
    """The move."""
    ms: int
    """Since it became possible, less that seat's lag."""


class Review(Struct, frozen=True, kw_only=True):
    """What a review holds in any game. Each game adds its own findings."""

    reactions: Pair[tuple[Reaction, ...]] = ((), ())
    """Empty in a game where speed does not count."""


@dataclass(frozen=True)
class Analysis(Generic[B]):
    """The review of a finished match."""

    version: int
    """Stored with each review. Raise it whenever a finding or its shape changes, and the old ones are made again."""
    shape: type[Review]
    """What `review` returns. It comes back equal from msgspec's JSON."""
    review: Callable[[Sequence[Step[B]]], Review]
    """It sees every card, and takes any record that `verify` does. It may be too slow for the server's process."""
    api_review: Callable[[Any], dict[str, Any]]
    """The game's fields of `review.json`, ready for msgspec. Programs rely on them."""
    reactions: Callable[[Sequence[Step[B]]], Pair[tuple[Reaction, ...]]] | None = None
    """The review's `reactions` alone, in a game that has them. The server asks after every match, so it is quick."""


@dataclass(frozen=True)
class Guide(Generic[V]):
    """A first match that teaches the game. The player has seat 0, with the default options and no clocks."""

    deck: Cards
    """In the order in which it is dealt."""
    bot: Callable[[V], Plan | None]
    """Plays seat 1. It lets a player who follows the coach win, and never holds the match up."""
    coach: Callable[[V | None], Part]
    """What to do now. It follows from the view alone, so it is right after any detour. Without one, it is silent."""


@dataclass(frozen=True, eq=False, repr=False)
class Game(Generic[B, V]):
    name: str
    """Stored with each match, and part of addresses and of the templates' paths."""
    title: str
    """As players read it."""
    version: int
    """Of the rules. A match stores it, and is only ever folded by the `Game` that has it."""
    defaults: Options
    """Every option but `correspondence`. All games have `jokers` and `timed`."""
    real_time: bool
    """Whether the quicker move wins, so that connections must be evened out."""
    rules: Rules[B]
    visibility: Visibility[B, V]
    presentation: Presentation[V]
    levels: Mapping[int, str]
    """Each built-in bot's number and name, weakest first. A seat stores the number, so it keeps its meaning."""
    bot: Callable[[str, V, Seat, RandomFor], Plan | None]
    """What the bot of this name does next and when, unless its view changes first. `decide` must accept the move."""
    analysis: Analysis[B]
    guide: Guide[V] | None = None
    by_correspondence: bool = False
    """Whether it has the option `correspondence`. Its alarms for a seat must then wait `clocks.DAY`."""

    def __repr__(self) -> str:
        return f"<Game {self.name}>"

    @property
    def option_names(self) -> tuple[str, ...]:
        return (*self.defaults, "correspondence") if self.by_correspondence else tuple(self.defaults)

    def options(self, chosen: Mapping[str, object]) -> dict[str, bool]:
        """Every option, with the chosen ones changed. Raises ValueError for one that cannot be set.

        `correspondence` is there only when true, so that other matches have the options that they always had.
        """
        for name, value in chosen.items():
            if name not in self.option_names:
                raise ValueError(f"{self.name} has no option {name!r}; it has {', '.join(self.option_names)}")
            if not isinstance(value, bool):
                raise ValueError(f"option {name!r} must be true or false")
        options = {name: bool(chosen.get(name, default)) for name, default in self.defaults.items()}
        if chosen.get("correspondence"):
            if not options["timed"]:
                raise ValueError("option 'correspondence' needs 'timed'")
            options["correspondence"] = True
        return options

    def level(self, chosen: str | int) -> int:
        """The number of the level with this name or number. Raises ValueError if the game has none."""
        for number, name in self.levels.items():
            if str(chosen) in (name, str(number), f"level {number}"):
                return number
        known = (f"{number} ({name})" if name in LEVELS else str(number) for number, name in self.levels.items())
        raise ValueError(f"{self.name} has no level {str(chosen)[:40]!r}; it has {', '.join(known)}")


class UnknownRules(LookupError):
    """A match or a record names a game, or a version of its rules, that this release does not have."""


AnyGame: TypeAlias = Game[Any, Any]
# Finds a game by its name and the version of its rules, or raises UnknownRules.
FindGame: TypeAlias = Callable[[str, int], AnyGame]
