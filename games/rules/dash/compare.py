"""Who wins a reveal, and who wins the race."""

from typing import Literal, NamedTuple

from games.engine.cards import RANKS, Card, Pair, Seat, is_joker
from games.engine.events import Ended


class Verdict(NamedTuple):
    winner: Seat | None
    why: Literal[
        "joker", "two_faces", "face_over_ace", "suited_number", "unsuited_number",
        "two_aces", "ace_over_number", "slips_past", "higher", "equal",
    ]  # fmt: skip


def is_face(card: Card) -> bool:
    return card[0] in "JQK"


def compare(first: Card, second: Card) -> Verdict:
    cards = (first, second)
    if is_joker(first) or is_joker(second):
        return Verdict(None, "joker")
    if is_face(first) and is_face(second):
        return Verdict(None, "two_faces")
    if is_face(first) or is_face(second):
        face = int(is_face(second))
        if cards[1 - face][0] == "A":
            return Verdict(face, "face_over_ace")
        return Verdict(1 - face, "suited_number") if first[1] == second[1] else Verdict(None, "unsuited_number")
    if first[0] == second[0]:
        return Verdict(None, "two_aces" if first[0] == "A" else "equal")
    high = int(RANKS.index(second[0]) > RANKS.index(first[0]))
    low = 1 - high
    if cards[low][0] == "A":
        return Verdict(low, "ace_over_number")
    if cards[low][0] in "23" and cards[high][0] in "89T":
        return Verdict(low, "slips_past")
    return Verdict(high, "higher")


def matches(card: Card, target: Card) -> bool:
    # A joker's second character is a digit, so as the Target it has nobody's suit.
    return is_face(card) and card[1] == target[1]


def finish(last_cards: Pair[Card], target: Card) -> Ended:
    first, second = (matches(card, target) for card in last_cards)
    if first != second:
        return Ended(int(second), "matched")
    return Ended(None, "crash" if first else "brakes")
