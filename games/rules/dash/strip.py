"""A sensible strip, for the suggestion button and for a player whose clock runs out."""

from games.engine.cards import Cards, without
from games.rules.dash.compare import is_face
from games.rules.dash.events import SLOTS, Gappy


def suggest(hand: Cards) -> Cards:
    return tuple(sorted(hand, key=is_face))[-SLOTS:]


def complete(draft: Gappy, hand: Cards) -> Cards:
    """Keep every card that the player placed, and fill the gaps as the suggestion would."""
    suggested = suggest(hand)
    kept = [card or (hint if hint not in draft else None) for card, hint in zip(draft, suggested, strict=True)]
    spare = iter(without(suggested + without(hand, suggested), kept))
    return tuple(card or next(spare) for card in kept)
