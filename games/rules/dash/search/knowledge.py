"""What one seat knows of a race, and what it can tell from the opponent's edges."""

from collections.abc import Sequence
from typing import NamedTuple

from games.engine.cards import SUITS, Card, Cards, Pair, Seat, deck, is_joker, without
from games.rules.dash.events import SLOTS, PartialStrip
from games.rules.dash.state import EMPTY_STRIP, Edge
from games.rules.dash.view import View

# How much likelier an edge is if its player then matches than if they do not. Two go by turn: early on, nobody is in a
# hurry to match, and a bluff is cheap.
TURNED_TARGET = (2, 2, 2, 2, 2, 15, 18, 48, 48, 48)
LEFT_IT = (1, 1, 1, 1, 1, 1, 2, 4, 8, 8)
CHANGED_LAST = 8
# No suit is ever ruled out, since an edge may be a bluff or a blunder.
SUREST = 48


class Knowledge(NamedTuple):
    """It leaves out times, seats and the order of a hand, which change nothing."""

    jokers: bool
    hand: Cards
    strip: Cards = ()
    target: Card | None = None
    turn: int = 0
    their_strip: PartialStrip = EMPTY_STRIP
    """Face-up cards, and those that were seen going face down."""
    their_hand_size: int = 5
    held: Cards = ()
    """Cards that were seen going into their hand. They are still there, or in a `switched` slot."""
    switched: tuple[int, ...] = ()
    """Their face-down slots that hold a card of their later choice."""
    buried: Cards = ()
    """Old Targets, at the bottom of the pile, where no race reaches."""
    suit_weights: tuple[int, ...] = (1, 1, 1, 1)
    """How likely each of SUITS is for their last card, going by their edges alone."""
    shown_suits: Pair[str] = ("", "")
    """The suits that this seat, and the opponent, have given away."""

    @property
    def unseen(self) -> Cards:
        placed = (*self.hand, *self.strip, self.target, *self.their_strip, *self.buried, *self.held)
        return without(deck(self.jokers), placed)


def before_laying(cards: Cards, jokers: bool) -> Knowledge:
    return Knowledge(jokers, tuple(sorted(cards)))


def knowledge_of(view: View, seat: Seat) -> Knowledge:
    """Once the Target has turned."""
    hand, strip = tuple(sorted(view.hands[seat] or ())), tuple(filter(None, view.strips[seat]))
    edges = [edge for edge in view.edges if edge.seat != seat]
    face_up = view.strips[1 - seat][: view.turn]
    tracked, held, switched = _follow_cards(edges)
    in_sight = {*hand, *strip, *face_up, view.target}
    hidden = [None if card in in_sight else card for card in tracked[view.turn :]]
    held = without(held, in_sight)
    return Knowledge(
        jokers=view.options["jokers"],
        hand=hand,
        strip=strip,
        target=view.target,
        turn=view.turn,
        their_strip=(*face_up, *hidden),
        their_hand_size=view.hand_sizes[1 - seat],
        held=tuple(sorted(held)),
        switched=tuple(sorted(slot for slot in switched if slot > view.turn)),
        buried=tuple(sorted(without(view.seen, (*in_sight, *hidden, *held)))),
        suit_weights=_suit_weights(edges),
        shown_suits=(shown_suit(view.edges, seat), shown_suit(view.edges, 1 - seat)),
    )


def shown_suit(edges: Sequence[Edge], seat: Seat) -> str:
    """The Target's suit after the last edge by which this seat touched it or slot 10."""
    telling = [edge for edge in edges if edge.seat == seat and (edge.kind == "target" or SLOTS in edge.slots)]
    return telling[-1].target[1] if telling and not is_joker(telling[-1].target) else ""


def _follow_cards(edges: Sequence[Edge]) -> tuple[PartialStrip, Cards, set[int]]:
    """Where one player's edges hid cards: in which slots, and in the hand. Also, the slots that they switched."""
    slots: dict[int, Card | None] = {}
    held: list[Card | None] = []
    for edge in edges:
        # A card that has been face up since it was hidden is followed afresh.
        shown = (edge.hid, edge.target)
        held = [card for card in held if card not in shown]
        slots = {slot: None if card in shown else card for slot, card in slots.items()}
        leaving = [edge.hid if slot <= edge.turn else slots.get(slot) for slot in edge.slots]
        if edge.kind == "in_strip":
            slots |= zip(edge.slots, reversed(leaving), strict=True)
        else:
            held += leaving or [edge.hid]
            slots |= dict.fromkeys(edge.slots)
        slots = {slot: card for slot, card in slots.items() if slot > edge.turn}
    return tuple(slots.get(slot) for slot in range(1, SLOTS + 1)), tuple(filter(None, held)), set(slots)


def _suit_weights(edges: Sequence[Edge]) -> tuple[int, ...]:
    weights = dict.fromkeys(SUITS, 1)
    for edge in edges:
        # What came before was a bluff, or was about another last card.
        if edge.kind == "target" or SLOTS in edge.slots:
            weights = dict.fromkeys(SUITS, 1)
        if edge.target[1] in weights and not edge.auto:
            odds = TURNED_TARGET[edge.turn] if edge.kind == "target" else CHANGED_LAST if SLOTS in edge.slots else None
            weights[edge.target[1]] *= odds or LEFT_IT[edge.turn]
    return tuple(min(weight // min(weights.values()), SUREST) for weight in weights.values())
