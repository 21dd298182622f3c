"""What the built-in bots at one table mean to do next, and when."""

from collections.abc import Callable

from games.engine import bots
from games.engine.cards import Seat
from games.engine.game import Plan, Search
from games.engine.moves import Move
from games.engine.state import MatchState
from games.live.clock import Clock
from games.live.searches import RunningSearch
from games.matches.terms import Terms


def levels(terms: Terms) -> dict[Seat, str]:
    return {seat: sitter.level for seat, sitter in enumerate(terms.sitters) if sitter and sitter.level}


class BotPlans:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._plans: dict[Seat, Plan] = {}
        self._searches: dict[Seat, RunningSearch] = {}
        self._closed = False

    def update(self, state: MatchState, terms: Terms, found: Callable[[], None]) -> None:
        """`found` is called when a search has its move. Kept any longer, it would hold its table in a cycle."""
        plans = [(seat, bots.next_plan(state, seat, level, terms.seed)) for seat, level in levels(terms).items()]
        self._plans = {seat: plan for seat, plan in plans if plan}
        wanted = {seat: plan.move for seat, plan in self._plans.items() if isinstance(plan.move, Search)}
        for seat in [seat for seat, running in self._searches.items() if running.search != wanted.get(seat)]:
            self._searches.pop(seat).cancel()
        for seat in () if self._closed else wanted.keys() - self._searches.keys():
            self._searches[seat] = RunningSearch(wanted[seat], terms.id, self._clock, found)

    def times(self) -> list[int]:
        return [plan.at for plan in self._plans.values()]

    def known_moves(self) -> list[tuple[int, Seat, Move]]:
        """Earliest first, but for those whose search is still running."""
        known = []
        for seat, plan in self._plans.items():
            move: Move | Search | None = plan.move
            if isinstance(move, Search):
                move = self._searches[seat].move if seat in self._searches else None
            if move:
                known.append((plan.at, seat, move))
        return sorted(known)

    def close(self) -> None:
        """No search runs after this."""
        self._closed = True
        while self._searches:
            self._searches.popitem()[1].cancel()
