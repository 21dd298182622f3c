"""A sensible strip that is always laid the same way, for levels 3 and 4 and a player whose clock runs out."""

from games.engine.cards import Card, Cards, is_joker, without
from games.rules.dash.compare import is_face
from games.rules.dash.events import SLOTS, PartialStrip
from games.rules.dash.odds import strength

# Hand cards of the last card's suit: each can make it the Target's suit once.
KEPT_OF_SUIT = 3


def plain_strip(hand: Cards, block: bool = True) -> Cards:
    """A face last, with cards of its suit kept in hand, and the strongest cards late, where edges count most.

    With `block`, a spare face goes in slot 9: it beats an Ace and seldom gives away the last edge.
    """
    # Weakest first, and the weakest stay in hand. A joker wins nothing and upsets the Target.
    cards = sorted(hand, key=lambda card: (not is_joker(card), strength(card), card))
    faces = [card for card in cards if is_face(card)]
    last = max(faces, key=lambda face: len(_same_suit(hand, face)), default=cards[0])
    spare_faces = sorted(without(faces, [last]), key=lambda face: face[1] == last[1])
    ending = (*spare_faces[: int(block)], last)
    rest = without(cards, ending)
    kept = _same_suit(rest, last)[:KEPT_OF_SUIT]
    return (*without(rest, kept), *ending)[-SLOTS:]


def complete(draft: PartialStrip, hand: Cards) -> Cards:
    """Keep every card that the player placed, and fill the gaps from the plain strip."""
    suggested = plain_strip(hand)
    kept = [card or (hint if hint not in draft else None) for card, hint in zip(draft, suggested, strict=True)]
    spare = iter(without(suggested + without(hand, suggested), kept))
    return tuple(card or next(spare) for card in kept)


def _same_suit(cards: Cards, face: Card) -> Cards:
    return tuple(card for card in cards if card[1] == face[1])
