"""How a shuffled stack is laid out."""

from itertools import islice

from games.engine.cards import Cards
from games.engine.events import Event
from games.engine.game import Options
from games.rules.speed.events import Dealt, Reshuffled

HAND = 5
RESERVE = 15


def deal(options: Options, cards: Cards) -> Dealt:
    side = 6 if options["jokers"] else 5
    stack = iter(cards)
    hand0, reserve0, hand1, reserve1, left_side, left, right, right_side = (
        tuple(islice(stack, count)) for count in (HAND, RESERVE, HAND, RESERVE, side, 1, 1, side)
    )
    return Dealt((hand0, hand1), (reserve0, reserve1), (left_side, right_side), (left, right))


def redeal(cards: Cards) -> Reshuffled:
    left, right, rest = cards[0], cards[1], cards[2:]
    half = len(rest) // 2
    return Reshuffled(centre=((left, *rest[2 * half :]), (right,)), sides=(rest[:half], rest[half : 2 * half]))


def order_behind(event: Event) -> Cards:
    match event:
        case Dealt(hands, reserves, sides, centre):
            return hands[0] + reserves[0] + hands[1] + reserves[1] + sides[0] + centre[0] + centre[1] + sides[1]
        case Reshuffled(centre, sides):
            return centre[0][:1] + centre[1] + sides[0] + sides[1] + centre[0][1:]
    return ()
