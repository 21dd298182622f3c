"""Modelled Speed players with a habit planted, and the time that it really costs them."""

from math import inf
from random import Random
from typing import NamedTuple

from games.engine import clocks
from games.engine.cards import SEATS, without
from games.engine.events import Pinged
from games.engine.referee import lag_delay
from games.rules.speed.fit import fits, longest_run
from games.rules.speed.moves import Draw, Play
from tests.support.table import Table

HABITS = ("draw", "left_pile", "right_pile", "ace", "runs", "misplays")
# The spread of a reaction's logarithm, the share of moves seen only on a second look, and the share lost to 2 to 6 s
# of looking elsewhere.
TEMPERS = {"steady": (0.25, 0.05, 0), "erratic": (0.4, 0.15, 0.03)}


class Player(NamedTuple):
    habits: tuple[str, ...]
    temper: str
    notice: float
    draw: float
    picking: float
    """For each further card of a batch."""
    slowed: float
    """How many times as long a habit makes its moves."""
    blind_to: tuple[str, ...]
    """The Ace's neighbours that the `ace` habit overlooks."""
    draws_last: bool
    """Whether they draw only when nothing fits, and look over the table again after every card."""


class Planned(NamedTuple):
    at: float
    move: object = None


def someone(dice, habits=(), temper="steady", notice=None):
    notice = notice or dice.uniform(700, 2_200)
    shares = dice.uniform(0.6, 1.1), dice.uniform(0.2, 0.4)
    blind_to = dice.choice([("K",), ("2",), ("K", "2")])
    draw, picking = (notice * share for share in shares)
    return Player(habits, temper, notice, draw, picking, dice.uniform(3, 5), blind_to, dice.random() < 0.5)


def play(key, habits=(), temper="steady", **options):
    """A match in which seat 0 has these habits, and the milliseconds that they cost.

    That is the time for which the same player, with the same dice and no habit, would already have moved.
    """
    dice = Random(f"modelled:{key}")
    first = someone(dice, habits, temper)
    players = first, someone(dice, (), temper, first.notice * dice.uniform(0.9, 1.8))
    table = Table("speed", seed=f"{dice.getrandbits(256):064x}", **options).deal()
    table.write(*(Pinged(seat, dice.randrange(150)) for seat in SEATS))
    table.wait(3_000)
    lost, kept = 0, {}
    while not table.state.result:
        plans = [_plan(table, seat, players[seat], key) for seat in SEATS]
        seat = min(SEATS, key=lambda seat: plans[seat].at)
        clock = clocks.next_clock(table.state).at
        until = max(round(min(plans[seat].at, clock)), table.now)
        due = _plan(table, 0, first._replace(habits=()), key).at
        move = plans[seat].move if plans[seat].at < clock else None
        if seat == 0 and isinstance(move, Play) and "runs" in habits and move.cards[0] in kept.get(move.onto, ()):
            # Without the habit, this card would have gone with the one before.
            due = table.board.acted_at[0] + _lag(table, 0) + first.picking
        elif "misplays" in habits and table.board.locked_until[0] > table.now and table.board.can_play(0):
            due = table.now
        lost += max(until - max(due, table.now), 0)
        if not table.wait(until - table.now) and move:
            table.send(seat, move)
            if seat == 0 and isinstance(move, Play):
                kept[move.cards[-1]] = table.board.held(0)
    return table, round(lost)


def _lag(table, seat):
    return table.state.pings[seat] + lag_delay(table.state, seat)


def _plan(table, seat, player, key):
    """Each move is noticed after a time of its own, and the first one noticed is made."""
    board, doubles, noticed = table.board, table.board.options["doubles"], [Planned(inf)]
    hand, acted_at, locked_until = board.held(seat), board.acted_at[seat], board.locked_until[seat]
    if board.can_draw(seat) and not (player.draws_last and board.can_play(seat)):
        since = max(acted_at, *board.topped_at) if player.draws_last else acted_at
        usual = player.draw * (player.slowed if "draw" in player.habits else 1)
        noticed.append(Planned(since + _delay(usual, player, Random(f"{key}:{seat}:{since}")), Draw()))
    for pile, top in enumerate(board.tops):
        since = max(acted_at, board.topped_at[pile])
        own_top = board.topped_at[pile] == acted_at and len(board.centre[pile]) > 1
        for card in (card for card in hand if fits(card, top, doubles)):
            usual = player.notice * (0.7 if own_top else 1)
            ignored = ("left_pile", "right_pile")[pile] in player.habits and not own_top
            usual *= player.slowed if ignored or _overlooks(player, card, top) else 1
            dice = Random(f"{key}:{seat}:{since}:{card}:{top}")
            at = since + _delay(usual, player, dice)
            wrong = [other for other in hand if not fits(other, top, doubles)]
            if "misplays" in player.habits and wrong and locked_until <= since and dice.random() < 0.4:
                noticed.append(Planned(at, Play(pile, (wrong[0],), top)))
            else:
                noticed.append(Planned(at, Play(pile, (card,), top)))
    at, move = min(noticed, key=lambda planned: planned.at)
    at += _lag(table, seat)
    if isinstance(move, Play) and fits(move.cards[0], move.onto, doubles):
        run = _run(player, hand, move, doubles) if board.options["batches"] else move.cards
        at, move = at + (len(run) - 1) * player.picking, Play(move.pile, run, move.onto)
    return Planned(max(at, locked_until) if isinstance(move, Play) else at, move)


def _run(player, hand, move, doubles):
    run = list(move.cards)
    for card in () if "runs" in player.habits else longest_run(without(hand, run), run[0], doubles):
        if _overlooks(player, card, run[-1]):
            break
        run.append(card)
    return tuple(run)


def _overlooks(player, card, top):
    return "ace" in player.habits and any({card[0], top[0]} == {"A", rank} for rank in player.blind_to)


def _delay(usual, player, dice):
    spread, second_looks, distractions = TEMPERS[player.temper]
    delay = usual * dice.lognormvariate(0, spread) * (2 if dice.random() < second_looks else 1)
    return max(delay, 250) + (dice.uniform(2_000, 6_000) if dice.random() < distractions else 0)
