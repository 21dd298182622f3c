"""The match record, version 1, to and from its JSON form. docs/record-format.md describes it."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Annotated, Any, ClassVar, TypeAlias

import msgspec
from msgspec import Meta, Struct

from games.engine import clocks, codec
from games.engine.cards import Pair, T
from games.engine.events import Entry
from games.engine.game import AnyGame, FindGame, Options, Review, UnknownRules
from games.engine.openings import Origin
from games.engine.review import review
from games.engine.state import MatchState, steps

FORMAT = "cardgames-match"
VERSION = 1
MAX_EVENTS = 2 * clocks.MAX_EVENTS
MAX_NAME = 150
MAX_TYPE = 64
MAX_AT = 366 * 24 * 3_600_000
YEARS = range(1900, 3000)

Digest: TypeAlias = Annotated[str, Meta(pattern=r"\A[0-9a-fA-F]{64}\Z")]

_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_CARD = re.compile(r"(10|[A2-9TJQK])[SHDC]|X[12]")
_SUIT_SIGNS = str.maketrans("♠♥♦♣", "SHDC", "\N{VARIATION SELECTOR-16}")


class Fault(Exception):
    """Why a record is refused. As text it is one printable line, whatever the file held."""

    verdict: ClassVar[str] = "invalid"

    def __init__(self, reason: str, event: int | None = None) -> None:
        self.reason = "".join(letter if letter.isprintable() else "?" for letter in reason[:300])
        self.event = event
        super().__init__(f"{self.verdict}: {f'event {event}: ' if event else ''}{self.reason}")


class Unsupported(Fault):
    verdict = "unsupported"


class Contestant(Struct, frozen=True):
    name: Annotated[str, Meta(min_length=1, max_length=MAX_NAME)]
    bot: bool = False


class Fairness(Struct, frozen=True):
    commitment: Digest
    seed: Digest


class Record(Struct, frozen=True, kw_only=True):
    id: str
    game: AnyGame
    rated: bool = False
    options: Options
    players: Pair[Contestant]
    created_at: datetime
    fairness: Fairness | None = None
    origin: Origin | None = None
    tournament: str = ""
    """Its ID on the site where the match was played."""
    entries: tuple[Entry, ...]

    def steps(self) -> Iterator[tuple[Entry, MatchState]]:
        return steps(MatchState(self.game, self.options), self.entries)

    def review(self) -> Review:
        return review(self.game, self.options, self.entries)


class _Kind(Struct):
    """What must be understood before the rest can be judged."""

    game: str
    rules: int = 1
    options: dict[str, Any] = {}


class _Body(Struct):
    id: str
    players: Pair[Contestant]
    created_at: datetime
    events: list[Any]
    rated: bool = False
    fairness: Fairness | None = None
    origin: Any = None
    tournament: Any = None


class _Place(Struct):
    seq: int
    at: Annotated[int, Meta(ge=0, le=MAX_AT)]
    type: Annotated[str, Meta(min_length=1, max_length=MAX_TYPE)]


def to_dict(record: Record) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "id": record.id,
        "game": record.game.name,
        "rules": record.game.version,
        "rated": record.rated,
        "options": dict(record.options),
        "players": msgspec.to_builtins(record.players),
        "created_at": msgspec.to_builtins(record.created_at.astimezone(UTC)),
        **({"fairness": msgspec.to_builtins(record.fairness)} if record.fairness else {}),
        **({"origin": msgspec.to_builtins(record.origin)} if record.origin else {}),
        **({"tournament": record.tournament} if record.tournament else {}),
        "events": [codec.entry_to_dict(entry) for entry in record.entries],
    }


def to_json(record: Record) -> bytes:
    """One line, without its newline."""
    return msgspec.json.encode(to_dict(record))


def review_to_json(record_id: str, game: AnyGame, findings: Review) -> bytes:
    """`review.json`: one line, without its newline."""
    return msgspec.json.encode({"id": record_id, "game": game.name, **game.analysis.api_review(findings)})


def from_dict(fields: object, find_game: FindGame) -> Record:
    """Raises Fault unless it has a record's shape. Whether it follows the rules is for `verify` to say."""
    if not isinstance(fields, dict) or fields.get("format") != FORMAT:
        raise Fault(f'not a match record: it needs "format": "{FORMAT}"')
    version = fields.get("version")
    if type(version) is not int:
        raise Fault("`version` must be a whole number")
    if version != VERSION:
        raise Unsupported(f"record version {version}; this release reads version {VERSION}")
    kind = _shaped(fields, _Kind)
    try:
        game = find_game(kind.game, kind.rules)
        options = game.options(kind.options)
    except UnknownRules as error:
        raise Unsupported(str(error)) from None
    except ValueError as error:
        raise (Fault if kind.options.keys() <= set(game.option_names) else Unsupported)(str(error)) from None
    body = _shaped(fields, _Body)
    if len(body.events) > MAX_EVENTS:
        raise Fault(f"more than {MAX_EVENTS:,} events")
    if body.created_at.year not in YEARS:
        raise Fault(f"`created_at` must lie in the years {YEARS[0]} to {YEARS[-1]}")
    return Record(
        id=body.id,
        game=game,
        rated=body.rated,
        options=options,
        players=body.players,
        created_at=body.created_at if body.created_at.tzinfo else body.created_at.replace(tzinfo=UTC),
        fairness=body.fairness,
        origin=origin_from(body.origin),
        # Another program may use the name differently, and earlier releases passed over it.
        tournament=body.tournament if isinstance(body.tournament, str) and _ID.fullmatch(body.tournament) else "",
        entries=tuple(_entries(game, body.events)),
    )


def origin_from(fields: object) -> Origin | None:
    """None also for a kind that this release does not know, which a reader passes over."""
    try:
        origin: Origin = msgspec.convert(fields, Origin)
    except msgspec.ValidationError:
        return None
    return origin


def _entries(game: AnyGame, events: list[Any]) -> Iterator[Entry]:
    # Only a game's own events hold cards: a nonce such as "2c" merely looks like one.
    with_cards = {kind.__struct_config__.tag for kind in game.rules.events}
    for number, fields in enumerate(events, 1):
        place = _shaped(fields, _Place, number)
        if place.type in with_cards:
            fields = {name: _respelled(value) for name, value in fields.items()}
        try:
            yield codec.entry_from_dict(game, fields)
        except msgspec.ValidationError as error:
            raise Fault(codec.in_words(error), number) from None


def _respelled(value: Any) -> Any:
    """Cards as people type them (`10h`, `th`), in the record's spelling."""
    if isinstance(value, list):
        return [_respelled(item) for item in value]
    if isinstance(value, str) and _CARD.fullmatch(card := value.strip().upper().translate(_SUIT_SIGNS)):
        return card.replace("10", "T")
    return value


def _shaped(fields: object, shape: type[T], event: int | None = None) -> T:
    try:
        return msgspec.convert(fields, shape)
    except msgspec.ValidationError as error:
        raise Fault(codec.in_words(error), event) from None
