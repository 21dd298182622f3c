"""Plays many races to the finish at once, with both seats taking their edges by a few quick rules."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from games.engine.cards import JOKERS, Pair
from games.rules.dash.compare import compare
from games.rules.dash.events import SLOTS
from games.rules.dash.search.bits import CARDS, FACES, SUIT, Bits, any_one, bits, number, suit_of

TIE = 2
_WINNERS = np.array([TIE if (won := compare(a, b).winner) is None else won for a in CARDS for b in CARDS], np.intp)
_JOKERS = bits(JOKERS)
# From this turn on, a crash is better than a change of suit that leaves one behind.
LATE = 7


@dataclass
class Races:
    """The last axis of every array runs over the races. Playing them out overwrites the arrays."""

    turn: int
    """The last turn that is over, edge and all."""
    strips: Bits
    """By slot, from 0, and seat."""
    hands: Bits
    """By seat."""
    shown_suits: Bits
    """By seat: the suit that its edges have given away, as a set of cards."""
    target: Bits
    pile: Bits
    """By turn: the card that a draw or a joker would take on it. One is enough, as they never share a turn."""
    guards: Pair[bool]
    """By seat: whether it spends a spare edge on a face for slot 9, or just draws."""


class Finishes(NamedTuple):
    points: NDArray[np.int64]
    """Seat 0's, in each race: 2 for a win, 1 for no winner, 0 for a loss."""
    edges: NDArray[np.bool_]
    """By turn and race: whether anybody took an edge."""


def play_out(races: Races) -> Finishes:
    strips, count = races.strips, len(races.target)
    face_up = np.bitwise_or.reduce(strips[: races.turn])
    edges = np.zeros((SLOTS, count), np.bool_)
    for turn in range(races.turn + 1, SLOTS):
        first, second = strips[turn - 1]
        face_up |= strips[turn - 1]
        np.copyto(races.target, races.pile[turn], where=(first | second) & _JOKERS != 0)
        winners = _WINNERS.take(number(first) * len(CARDS) + number(second))
        edges[turn] = winners != TIE
        won = np.flatnonzero(edges[turn])
        _take_edges(races, face_up.ravel(), turn, won, winners.take(won))
    matching = strips[-1] & FACES & suit_of(races.target) != 0
    return Finishes(1 + matching[0].astype(np.int64) - matching[1], edges)


def _take_edges(races: Races, face_up: Bits, turn: int, won: NDArray[np.intp], seats: NDArray[np.intp]) -> None:
    """In each race that was `won`, the first rule that finds a card applies. They use only what that seat can see."""
    count = len(races.target)
    own, other = seats * count + won, (1 - seats) * count + won
    hands, shown, lasts = races.hands.ravel(), races.shown_suits.ravel(), races.strips[-1].ravel()
    hand, spent, last, target = hands.take(own), face_up.take(own), lasts.take(own), races.target.take(won)
    theirs, target_suit = shown.take(other), suit_of(target)
    suit = suit_of(last) * (last & FACES != 0)
    spares, loose = hand & suit, hand | spent
    faces = loose & np.uint64(FACES)
    behind, shared = suit & target == 0, suit & theirs != 0
    undecided = np.ones(len(won), np.bool_)

    def rule(cards: Bits, when: NDArray[np.bool_]) -> Bits:
        card: Bits = any_one(cards) * (when & undecided)
        np.logical_and(undecided, card == 0, out=undecided)
        return card

    def switch(card: Bits, place: Bits) -> Bits:
        """Returns what then lies in the place. The card that leaves it goes where the new one came from."""
        both: Bits = (card | place) * (card != 0)
        in_hand = both * (card & hand != 0)
        np.bitwise_xor(hand, in_hand, out=hand)
        np.bitwise_xor(spent, both ^ in_hand, out=spent)
        return place ^ both

    # Match by turning the Target, or else by a new last card. Failing that, spoil the opponent's match.
    to_target = rule(spares, behind)
    to_last = rule(faces & target_suit, behind)
    to_target |= rule(hand & ~target_suit, behind & (theirs & target != 0))
    if turn < SLOTS - 1:
        # Change to a suit that the hand can back, while there is time. Guard slot 9 with a face.
        backed = np.bitwise_or.reduce([(hand & cards != 0) * np.uint64(cards) for cards in SUIT.values()])
        to_last |= rule(faces & backed & ~theirs & ~suit, behind | shared & (turn < LATE))
        ninths = races.strips[-2].ravel()
        ninth = ninths.take(own)
        ninths[own] = switch(rule(faces & ~spares, np.take(races.guards, seats) & (ninth & FACES == 0)), ninth)
    races.target[won] = target = switch(to_target, target)
    lasts[own] = switch(to_last, last)
    hands[own], face_up[own] = hand | races.pile[turn].take(won) * undecided, spent
    telling = np.flatnonzero(to_target | to_last)
    shown[own.take(telling)] = suit_of(target.take(telling))
