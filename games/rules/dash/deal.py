"""How a shuffled stack is laid out."""

from games.engine.cards import Cards
from games.engine.events import Event
from games.engine.game import Options
from games.rules.dash.events import Dealt

DEALT = 15


def deal(options: Options, cards: Cards) -> Dealt:
    return Dealt((cards[:DEALT], cards[DEALT : 2 * DEALT]), cards[2 * DEALT], cards[2 * DEALT + 1 :])


def order_behind(event: Event) -> Cards:
    return (*event.hands[0], *event.hands[1], event.target, *event.pile) if isinstance(event, Dealt) else ()
