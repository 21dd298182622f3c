"""Level 4's rough judge of positions, from one seat's view. Worth runs from -1, a sure loss, to 1, a sure win."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from games.engine.cards import SUITS, Card, Cards, Seat, deck, is_joker
from games.rules.dash.compare import compare, is_face, matches
from games.rules.dash.events import SLOTS

# How often an edge lets the opponent become the only one who matches.
THEY_TURN_IT = 0.75
# The same for us, by how many hand cards have the suit of our last card.
WE_TURN_IT = (0.15, 0.8, 0.93, 0.97)
# Slightly worse than even, so that the bot would rather race than settle for no winner.
NO_WINNER = -0.1
# How often a Target from the pile suits a given player alone.
LUCKY_TARGET = 0.18


class Position(NamedTuple):
    """What an edge can change."""

    hand: Cards
    strip: Cards
    target: Card

    @property
    def matching(self) -> bool:
        return matches(self.strip[-1], self.target)


@cache
def chances(card: Card, last_edge: bool = False) -> tuple[float, float]:
    """How often this card wins a reveal, and how often it loses one."""
    # Players keep their best for the last edge: an Ace to win it, or a face to block it.
    others = [
        other
        for other in deck(jokers=False)
        for _ in range(4 if last_edge and (is_face(other) or other[0] == "A") else 1)
        if other != card
    ]
    winners: list[Seat | None] = [compare(card, other).winner for other in others]
    return winners.count(0) / len(others), winners.count(1) / len(others)


def strength(card: Card) -> float:
    wins, losses = chances(card)
    return wins - losses


def worth(position: Position, turn: int, their_suit: Mapping[str, float]) -> float:
    """`their_suit` is, for each suit, the chance that the opponent's last card is a face of it."""
    hand, strip, target = position
    last = strip[-1]
    face_suits = {card[1] for card in hand + strip if is_face(card)}
    if is_face(last):
        kept = sum(card[1] == last[1] for card in hand)
        turn_it = WE_TURN_IT[min(kept, len(WE_TURN_IT) - 1)] * (1 - their_suit[last[1]] / 2)
    else:
        turn_it = 0.0
    can_crash = len(face_suits) / len(SUITS)

    # Backwards from the finish: the worth of matching alone, of their matching alone, and of neither.
    ahead, behind, level = 1.0, -1.0, NO_WINNER
    for slot in range(SLOTS - 1, turn, -1):
        card = strip[slot - 1]
        if is_joker(card):
            ahead = behind = level = LUCKY_TARGET * (ahead + behind) + (1 - 2 * LUCKY_TARGET) * level
            continue
        wins, losses = chances(card, slot == SLOTS - 1)
        ours, theirs = wins * turn_it, losses * THEY_TURN_IT
        ahead, behind, level = (
            ahead + theirs * (behind - ahead),
            behind + ours * (ahead - behind) + (wins - ours) * can_crash * (level - behind),
            level + ours * (ahead - level) + theirs * (behind - level),
        )
    they_match = their_suit.get(target[1], 0.0)
    if position.matching:
        return ahead + they_match * (level - ahead)
    return level + they_match * (behind - level)
