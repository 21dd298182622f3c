"""The bot API without a server: a user's program takes a seat, or both, in simulated matches."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated

import msgspec

from games.api import refusals
from games.api.program import Program, ProgramFailed
from games.api.states import Feed
from games.engine import codec
from games.engine.cards import SEATS, Pair, Seat
from games.engine.events import Deal, Entry
from games.engine.game import AnyGame, Options, Plan
from games.engine.moves import Refusal
from games.engine.record import Record
from games.engine.simulate import seed_of, simulate
from games.engine.state import MatchState
from games.matches.terms import Sitter, Terms

# In place of a level, and the name in the record.
PROGRAM = "program"


class Timing(msgspec.Struct):
    after: Annotated[float, msgspec.Meta(ge=0)] = 500


class Offline:
    """One run of matches for one program."""

    def __init__(self, program: Program, warn: Callable[[str], None]) -> None:
        self.program, self._warn = program, warn
        self.refused: Counter[str] = Counter()
        """How many moves got each refusal."""

    def play(self, game: AnyGame, options: Options, levels: Pair[str], key: str, created_at: datetime) -> Record:
        """As `simulate`. Raises ProgramFailed."""
        sitters = (Sitter(levels[0], is_bot=True), Sitter(levels[1], is_bot=True))
        terms = Terms("", game, options, seed_of(key), 0, False, sitters)
        seats = {seat: ProgramSeat(self, terms, seat) for seat in SEATS if levels[seat] == PROGRAM}
        record = simulate(game, options, levels, key, created_at, seats)
        if not any(isinstance(entry.event, Deal) for entry in record.entries):
            raise self.program.failure(
                "resigned or did not say ready in time, and a match that is never dealt has no record"
            )
        return record

    def note_refusal(self, reason: str, exchange: str) -> None:
        self.refused[reason] += 1
        # Once for each reason, or one bug would print a line in each of thousands of matches.
        if self.refused[reason] == 1:
            self._warn(f"The program's move was refused as {reason} {exchange}")


class ProgramSeat:
    """An `Outsider`. It is asked only when there is news, so a move that is refused cannot be made over and over."""

    def __init__(self, run: Offline, terms: Terms, seat: Seat) -> None:
        self._run, self._terms, self._seat = run, terms, seat
        self._feed = Feed()
        self._unseen: list[Entry] = []
        self._plan: Plan | None = None
        self._exchange = ""

    def plan(self, state: MatchState, entries: Sequence[Entry]) -> Plan | None:
        self._unseen += entries
        # A move that is due at the very moment of a change is already on its way.
        if self._plan is None or self._plan.at > state.at:
            news, self._unseen = self._feed.news(self._terms, state, self._seat, self._unseen, state.at), []
            if news:
                self._plan = self._ask(msgspec.json.encode(news), state.at) if news["legal"] else None
        return self._plan

    def tried(self, refusal: Refusal | None) -> None:
        self._plan = None
        if refusal and refusal.error == "malformed":
            raise ProgramFailed(f"The program answered with a move that lacks a field. {self._exchange}")
        # Losing a race for a pile is part of the game.
        if refusal and refusal.error != "beaten":
            reason = f"{refusal.error}: {refusals.sentence(self._terms.game, refusal)}"
            self._run.note_refusal(reason, self._exchange)

    def _ask(self, state: bytes, now: int) -> Plan | None:
        program, game = self._run.program, self._terms.game
        answer = program.ask(state)
        if answer.strip() == b"null":
            return None
        if (move := codec.move_from_json(game, answer)) is None:
            raise program.failure(f"answered with neither a move nor null: {codec.fault_in_move(game, answer)}")
        try:
            after = msgspec.json.decode(answer, type=Timing).after
        except msgspec.DecodeError:
            raise program.failure("gave an `after` that is not a number of milliseconds, 0 or more") from None
        # By the time of a refusal, the program may have been asked about the other seat.
        self._exchange = program.last_exchange
        return Plan(now + round(after), move)
