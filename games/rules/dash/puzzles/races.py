"""The races in which puzzles are looked for. They follow the game's rules, without its clocks."""

from collections.abc import Iterator
from random import Random

from games.engine.cards import Seat, deck
from games.engine.game import Search
from games.engine.moves import Move, Refusal
from games.rules.dash import DASH
from games.rules.dash.compare import compare
from games.rules.dash.events import SLOTS
from games.rules.dash.puzzles.puzzle import RaceEvent
from games.rules.dash.search.edges import best_edge
from games.rules.dash.search.knowledge import Knowledge, knowledge_of
from games.rules.dash.state import Board
from games.rules.dash.view import view

# With two edges still to come, the quick rules misjudge: on turn 7, half of such puzzles fail the benchmark's check.
FIRST_TURN = 8
# Who brings the solver's seat to the position. Weaker levels leave more to mend, and of more kinds.
SOLVER_LEVELS = ("easy", "medium", "level 3")
# The opponent is `hard`, since the engine's guesses at hidden cards suppose a sound one. Its search is most of the cost
# of a puzzle, so it gets a fifth of its usual samples.
HASTY_ROUNDS = ((200, 24), (12, 120), (3, 500))


def late_edges(key: str) -> Iterator[tuple[Seat, tuple[RaceEvent, ...], Knowledge]]:
    """Each time that one seat of one race has an edge to take, with the race so far."""
    rng, rules, options = Random(key), DASH.rules, DASH.options({})
    solver, level, cards = rng.randrange(2), rng.choice(SOLVER_LEVELS), deck(jokers=False)
    dealt = rules.deal(options, tuple(rng.sample(cards, len(cards))))
    assert isinstance(dealt, RaceEvent)
    board = rules.begin(options, dealt, 0)
    events: list[RaceEvent] = [dealt]
    while _may_win_a_late_reveal(board, solver):
        if seats := rules.awaited(board):
            if board.edge_seat == solver and board.turn >= FIRST_TURN:
                yield solver, tuple(events), knowledge_of(view(board, solver), solver)
            following = rules.decide(
                board, seats[0], _move(board, seats[0], level if seats[0] == solver else "hard", rng), 0
            )
            assert not isinstance(following, Refusal)
        else:
            following = rules.step(board, lambda number, cards: tuple(cards))
        for event in following:
            assert isinstance(event, RaceEvent)
            board = rules.evolve(board, event, 0)
            events.append(event)


def _may_win_a_late_reveal(board: Board, seat: Seat) -> bool:
    """As the strips lie now."""
    if not board.started:
        return True
    first = max(board.turn + (board.edge_seat != seat), FIRST_TURN)
    return any(compare(*(strip[slot - 1] for strip in board.strips)).winner == seat for slot in range(first, SLOTS))


def _move(board: Board, seat: Seat, level: str, rng: Random) -> Move:
    plan = DASH.bot(level, view(board, seat), seat, lambda key: rng)
    assert plan
    if isinstance(plan.move, Search):
        return best_edge(knowledge_of(view(board, seat), seat), HASTY_ROUNDS)
    return plan.move
