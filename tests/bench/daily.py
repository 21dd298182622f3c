"""Prints the tables in docs/daily.md: `python -m tests.bench.daily PART... [--scale 0.1]`."""

import argparse
import time
from collections import Counter
from functools import cache
from random import Random
from statistics import fmean, median, quantiles, stdev

from msgspec.structs import replace

from games.daily.choosing import choose_deal
from games.engine import bots, codec
from games.engine.cards import SEATS, deck, put, without
from games.engine.events import Entry, Seated
from games.engine.game import Step
from games.engine.simulate import _next
from games.engine.state import MatchState, fold, stamp
from games.rules import GAMES, find_game, puzzles
from games.rules.dash.compare import finish
from games.rules.dash.search.beliefs import slot_weights
from games.rules.dash.search.bits import BIT
from games.rules.dash.search.knowledge import knowledge_of
from games.rules.dash.search.samples import sample
from games.rules.dash.state import switched
from tests.bench.dash.__main__ import mean_and_interval, table
from tests.bench.dash.races import DASH, HARD, points_of, race_on

SPEED = GAMES["speed"]
RACES_A_CHOICE = 100


@cache
def stock(count):
    """As a site's grows, each with the processor time that it took."""
    found = []
    for number in range(count):
        start = time.process_time()
        puzzle = puzzles.find_puzzle(f"stock:{number}", {each.reason for each, _ in found[-2:]})
        found.append((puzzle, time.process_time() - start))
    return found


def turn_of(puzzle):
    return puzzle.outcomes[0].edge.turn


def rivals(puzzle):
    """The worst right edge and the best wrong one."""
    right = sum(outcome.right for outcome in puzzle.outcomes)
    return puzzle.outcomes[right - 1 : right + 1]


def told_lead(puzzle):
    right, wrong = rivals(puzzle)
    return right.score - wrong.score


def board_of(puzzle):
    blank = MatchState(DASH, DASH.options({}))
    return fold(blank, stamp(blank, puzzle.events, 0)).board


def known_in(puzzle):
    return knowledge_of(puzzle.scene(find_game).view, puzzle.seat)


def raced(puzzle, board):
    """The rivals' scores, by the game's own rules with `hard` in both seats."""
    steps = [Step(Entry(1, 0, puzzle.events[-1]), board, "playing", (0, 0))]
    return [points_of(race_on(steps, (HARD, HARD), "", each.edge), puzzle.seat) / 2 for each in rivals(puzzle)]


def other_boards(puzzle, count):
    """With new guesses at the cards that the solver cannot see."""
    board, seat, guesses = board_of(puzzle), puzzle.seat, sample(known_in(puzzle), count, "bench")
    for number in range(count):
        strip = tuple(card for bit in guesses.strip[:, number] for card in BIT if BIT[card] == bit)
        hand = tuple(card for card in BIT if BIT[card] & int(guesses.hand[number]))
        pile = without(deck(False), (*strip, *hand, *board.hands[seat], *board.strips[seat], board.target))
        hidden = {"strips": put(board.strips, 1 - seat, strip), "hands": put(board.hands, 1 - seat, hand)}
        yield replace(board, pile=tuple(Random(number).sample(pile, len(pile))), **hidden)


def exact_score(known, edge):
    """On turn 9, over every card that the opponent may have last."""
    _, strip, target = switched(known.hand, known.strip, known.target, edge)
    weights = {known.their_strip[-1]: 1} if known.their_strip[-1] else slot_weights(known, 10)
    scores = {card: {0: 1, None: 0.5, 1: 0}[finish((strip[-1], card), target).winner] for card in weights}
    return sum(scores[card] * weight for card, weight in weights.items()) / sum(weights.values())


def mix(scale):
    found = stock(int(200 * scale))
    reasons = Counter(puzzle.reason for puzzle, _ in found)
    table(("Reason", "Share"), [(reason, f"{count / len(found):.0%}") for reason, count in reasons.most_common()])
    seconds = [took for _, took in found]
    print(f"A puzzle takes {median(seconds):.1f} s at the median, {quantiles(seconds, n=20)[-1]:.1f} s at the 95th.")
    print(f"The longest of {len(found)} took {max(seconds):.1f} s.\n")


def real(scale):
    """With the hidden cards of the race that the puzzle came from, which owe nothing to the engine's guesses."""
    found, rows = [puzzle for puzzle, _ in stock(int(200 * scale))], []
    made = {puzzle: raced(puzzle, board_of(puzzle)) for puzzle in found}
    for name, turns in (("8", [8]), ("9", [9]), ("All", [8, 9])):
        some = [puzzle for puzzle in found if turn_of(puzzle) in turns]
        told = (f"{100 * fmean(map(figure, some)):.1f}" for figure in (lambda each: rivals(each)[0].score, told_lead))
        scores, leads = [made[each][0] for each in some], [made[each][0] - made[each][1] for each in some]
        rows.append((name, len(some), next(told), mean_and_interval(scores), next(told), mean_and_interval(leads)))
    table(("Turn", "Puzzles", "Score told", "Score made", "Lead told", "Lead made"), rows)


def guessed(scale):
    """Puzzle by puzzle, with the engine's guesses but neither its samples nor its quick rules."""
    found, rows = [puzzle for puzzle, _ in stock(int(200 * scale))], []
    for turn in (8, 9):
        some, leads = [puzzle for puzzle in found if turn_of(puzzle) == turn], []
        for puzzle in (some := some if turn == 9 else some[: int(50 * scale)]):
            if turn == 9:
                scores = [(each.right, exact_score(known_in(puzzle), each.edge)) for each in puzzle.outcomes]
                leads.append((min(s for right, s in scores if right) - max(s for right, s in scores if not right), 0))
            else:
                gaps = [
                    right - wrong for right, wrong in (raced(puzzle, b) for b in other_boards(puzzle, RACES_A_CHOICE))
                ]
                leads.append((fmean(gaps), 1.96 * stdev(gaps) / len(gaps) ** 0.5))
        means = (f"{100 * fmean(each):.1f}" for each in (map(told_lead, some), (lead for lead, _ in leads)))
        short, surely = (sum(lead + sure * error < 0.1 for lead, error in leads) for sure in (0, 1))
        rows.append((turn, len(some), *means, f"{100 * min(leads)[0]:.1f}", short, surely))
    table(("Turn", "Puzzles", "Lead told", "Lead found", "Least", "Under 10", "Surely under 10"), rows)


def speed_match(dealt, level, seed):
    state, now, events = MatchState(SPEED, SPEED.defaults, (dealt,)), 0, [Seated()]
    while not (state := fold(state, stamp(state, events, now))).result:
        plans = [bots.next_plan(state, seat, SPEED.levels[(level, 3)[seat]], seed) for seat in SEATS]
        now, events = _next(state, plans, {}, seed)
    return state.result.winner == 0, state.played_ms


def deals(scale):
    """Levels stand in for players. Each plays each deal 12 times, with dice that played no part in choosing it."""
    rows, count, cards = [], int(60 * scale), deck(False)
    start = time.process_time()
    chosen = [codec.event_from_dict(SPEED, choose_deal(f"bench:{number}", 3)) for number in range(count)]
    print(f"Choosing a deal takes {(time.process_time() - start) / count:.2f} s on average.")
    shuffled = [SPEED.rules.deal(SPEED.defaults, tuple(Random(n).sample(cards, len(cards)))) for n in range(count)]
    for name, some in (("Any shuffle", shuffled), ("Chosen", chosen)):
        wins, quicker = [], []
        for dealt in some:
            slow, middling, quick = ([speed_match(dealt, n, f"{n}:{i}") for i in range(12)] for n in (4, 6, 9))
            wins.append(fmean(won for won, _ in slow))
            quicker.append(fmean(a < b for won, a in quick if won for also, b in middling if also))
        rows.append((name, *(f"{f(each):.0%}" for each in (wins, quicker) for f in (fmean, worst_tenth))))
    table(("Deals", "Level 4 wins", "In the worst tenth", "Level 9 outranks 6", "In the worst tenth"), rows)


def worst_tenth(values):
    return fmean(sorted(values)[: max(len(values) // 10, 1)])


if __name__ == "__main__":
    parts = {part.__name__: part for part in (deals, mix, real, guessed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--scale", type=float, default=1.0, help="the share of the work to do")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name](arguments.scale)
