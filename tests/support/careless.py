"""Matches of any game in which anything may happen: good, bad and late moves, outages, and clocks running out."""

from itertools import product
from random import Random

import msgspec
from hypothesis import strategies as st

from games.engine import bots, clocks, codec
from games.engine.cards import SEATS, deck
from games.engine.events import Pinged
from games.engine.game import LEVELS, Search
from games.engine.moves import Refusal, Resign
from games.engine.scene import legal_moves
from games.rules import GAMES
from tests.support.table import Table

EVERY_SET_UP = [
    (name, dict(zip(game.defaults, values, strict=True)))
    for name, game in GAMES.items()
    for values in product((False, True), repeat=len(game.defaults))
] + [(name, game.options({"correspondence": True})) for name, game in GAMES.items() if game.by_correspondence]
# Hypothesis picks the dice and the players' temper. A whole match is too long for it to pick move by move.
TEMPERS = st.fixed_dictionaries(
    {
        "dice": st.integers(0, 2**32),
        "careless": st.sampled_from([0.3, 0.1, 0]),
        "sleepy": st.sampled_from([0.03, 0, 0.5]),
        "outages": st.sampled_from([0.03, 0]),
        "quits": st.sampled_from([0, 0, 0.02]),
    }
)


def play_out(name, options, dice, careless=0.3, sleepy=0.03, outages=0.03, quits=0):
    """A finished match that got as far as the deal. Checks each move's outcome on the way."""
    dice = Random(dice)
    table = Table(name, seed=f"{dice.getrandbits(256):064x}", **options).deal()
    once_legal = []
    for _ in range(3_000):
        table.wait(dice.choice([6_000, 11_000, 31_000, 130_000]) if dice.random() < sleepy else dice.randrange(900))
        if table.state.result:
            return table
        seat = dice.choice(SEATS)
        legal = legal_moves(table.scene(seat))
        plan = bots.next_plan(table.state, seat, dice.choice(LEVELS), table.seed)
        assert bool(plan) == bool(legal), "a bot has a plan exactly when it has a move"
        once_legal += [(seat, dice.choice(legal))] if legal else []
        if dice.random() < quits:
            table.send(seat, Resign())
        elif dice.random() < outages:
            table.now += dice.choice([0, 20_000])
            table.write(*clocks.pause(table.state), Pinged(seat, dice.randrange(300)))
        elif table.state.phase == "paused":
            table.write(*clocks.mark_returned(table.state, [seat]))
        elif once_legal and dice.random() < careless:
            sender, move = dice.choice(once_legal[-4:])
            _send(table, sender, _garbled(table, move, dice) if dice.random() < 0.5 else move)
        elif legal:
            move = dice.choice([plan.move, dice.choice(legal)])
            outcome = _send(table, seat, move.run() if isinstance(move, Search) else move)
            assert not isinstance(outcome, Refusal) or outcome.error == "locked"
    raise AssertionError("the match does not end")


def _send(table, seat, move):
    outcome = table.send(seat, move)
    assert not isinstance(outcome, Refusal) or not any(event.moves_cards for event in outcome.events)
    return outcome


def _garbled(table, move, dice):
    """The move with another type or another field, if that is still a move at all."""
    fields = msgspec.to_builtins(move)
    name = dice.choice(list(fields))
    kinds = [kind.__struct_config__.tag for kind in table.game.rules.moves]
    junk = [dice.randrange(11), dice.choice(deck(True)), dice.sample(deck(True), dice.choice([1, 2, 10]))]
    fields[name] = dice.choice(kinds if name == "type" else [1 - fields[name]] if fields[name] in (0, 1) else junk)
    return codec.move_from_json(table.game, msgspec.json.encode(fields)) or move
