"""Derives the engine's mixture of strips: `python -m tests.bench.dash.mixture` rewrites its mixture.py.

Regret matching in self-play. Each round deals new races in which both seats lay by the present mixture. For each slot
in turn, one seat's strip is laid again with every other kind there, and all are played out against the same opponent.
Kinds that would have done better gain weight. The result is the average of the rounds.
"""

from bisect import bisect
from functools import partial
from pathlib import Path
from random import Random

import numpy as np

from games.engine.cards import deck
from games.rules.dash.search import mixture
from games.rules.dash.search.bits import BIT, bits
from games.rules.dash.search.rollouts import Races, play_out
from games.rules.dash.search.strips import KINDS, MIXED_SLOTS, Layout
from tests.bench.dash.races import on_every_core

ROUNDS, DEALS_A_ROUND = 400, 500
# A kind that is laid less often than this, in 100, is left out.
RAREST = 5
HOLDINGS = ["F" * faces + "A" * aces + "X" * jokers for jokers in range(2) for faces in range(4) for aces in range(3)]
POSSIBLE = np.array([[[kind in f"N{left}" for kind in KINDS]] * len(MIXED_SLOTS) for left in HOLDINGS])


def quick_points(decks, firsts, seconds):
    """Seat 0's, with these strips laid from these shuffled decks, and edges taken by the quick rules."""
    strips = np.array([[[BIT[card] for card in strip] for strip in seat] for seat in (firsts, seconds)], np.uint64)
    strips = strips.transpose(2, 0, 1).copy()
    dealt = {cards: (bits(cards[:15]), bits(cards[15:30]), *map(BIT.get, cards[30:40])) for cards in set(decks)}
    columns = np.array([dealt[cards] for cards in decks], np.uint64).T.copy()
    hands, pile = columns[:2] ^ np.bitwise_or.reduce(strips), columns[2:]
    return play_out(Races(0, strips, hands, np.zeros_like(hands), pile[0].copy(), pile, (False, False))).points


def gains(shares, jokers, rng):
    """By holding, slot and kind: the points made over those of the mixture, summed over a round's deals."""
    bounds, cards = dict(zip(HOLDINGS, shares.cumsum(axis=2).tolist(), strict=True)), deck(jokers)
    kinds, cells, trials = list(KINDS), [], []

    def roll(met, dice, slot, left):
        met.append(left)
        return kinds[bisect(bounds[left][MIXED_SLOTS.index(slot)], dice[slot])]

    for _ in range(DEALS_A_ROUND):
        shuffled = tuple(rng.sample(cards, len(cards)))
        ours, theirs, met = Layout(shuffled[:15]), Layout(shuffled[15:30]), []
        # A deal's trials share their dice, which takes most of the noise out of their differences.
        choose, other = (partial(roll, seen, {slot: rng.random() for slot in MIXED_SLOTS}) for seen in (met, []))
        their_strip, pattern = theirs.strip(theirs.pattern(other)), ours.pattern(choose)
        for place, left in enumerate(met.copy()):
            for kind in dict.fromkeys(f"N{left}"):
                cells.append((HOLDINGS.index(left), place, kinds.index(kind)))
                trials.append((shuffled, ours.strip(ours.pattern(choose, pattern[:place] + kind)), their_strip))
    totals = np.zeros(POSSIBLE.shape)
    np.add.at(totals, tuple(np.transpose(cells)), quick_points(*zip(*trials, strict=True)))
    return (totals - (totals * shares).sum(axis=2, keepdims=True)) * POSSIBLE


def normalised(weights):
    weights = np.where(weights.any(axis=2, keepdims=True), weights, POSSIBLE)
    return weights / weights.sum(axis=2, keepdims=True)


def derive(jokers, rounds=ROUNDS):
    """Each kind's share in 100, by holding and slot."""
    regrets, summed = np.zeros((2, *POSSIBLE.shape))
    rng = Random(0)
    for number in range(rounds):
        shares = normalised(np.maximum(regrets, 0))
        regrets += gains(shares, jokers, rng) * (number + 1)
        summed += shares * (number + 1) ** 2
    average = normalised(summed)
    shares = (100 * normalised(average * (average >= RAREST / 100))).round().astype(int).tolist()
    return {
        left: ace_earlier(left, rows) for left, rows in zip(HOLDINGS, shares, strict=True) if jokers or "X" not in left
    }


def ace_earlier(left, rows):
    """Slot 6 mostly meets a face. In real races an Ace does better before it, which the quick ones do not show."""
    sixth = dict(zip(KINDS, rows[MIXED_SLOTS.index(6)], strict=True))
    sixth["F" if "F" in left else "N"] += sixth["A"]
    rows[MIXED_SLOTS.index(6)] = list((sixth | {"A": 0}).values())
    return rows


def main():
    lines = [
        '"""Written by `python -m tests.bench.dash.mixture`."""',
        "",
        "# Without jokers and with them, and by the scarce kinds that are left: for each slot from 9 down to 4,",
        "# how often each kind is laid there, in 100. The kinds are face, Ace, number and joker.",
        "SHARES: dict[bool, dict[str, list[list[int]]]] = {",
    ]
    for jokers, table in zip((False, True), on_every_core(derive, [(False,), (True,)]), strict=True):
        lines.append(f"    {jokers}: {{")
        for left, rows in table.items():
            cells = [f"[{', '.join(f'{share:3}' for share in row)}]," for row in rows]
            lines += [f"""        {f'"{left}":':10}[{" ".join(cells[:3])}""", f"{'':19}{' '.join(cells[3:])[:-1]}],"]
        lines.append("    },")
    Path(mixture.__file__).write_text("\n".join([*lines, "}  # fmt: skip", ""]))


if __name__ == "__main__":
    main()
