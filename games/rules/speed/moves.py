from games.engine.cards import Card
from games.engine.moves import Move
from games.rules.speed.events import Batch, Pile


class Play(Move, frozen=True, tag="play"):
    pile: Pile
    cards: Batch
    onto: Card | None = None
    """The top card that the player saw."""


class Draw(Move, frozen=True, tag="draw"):
    pass
