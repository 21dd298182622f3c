"""What the result says of the cards."""

from games.engine.cards import Seat
from games.engine.events import Ended
from games.engine.parts import Part, part
from games.rules.dash.compare import matches
from games.rules.dash.events import SLOTS
from games.rules.dash.view import View

_STORY = "rules/dash/story.html"


def ending(view: View, result: Ended, near: Seat) -> tuple[Part, Part]:
    duels = tuple(sum(reveal.winner == seat for reveal in view.reveals) for seat in (near, 1 - near))
    return _story(view, near), part("rules/dash/margin.html", duels=duels)


def _story(view: View, near: Seat) -> Part:
    if view.turn < SLOTS or not view.target:
        return part(_STORY)
    last, target = view.reveals[-1].cards, view.target
    # The lesson of a miss: a card that would have matched, and where it lay. Slot 0 stands for the hand.
    places = [*((0, card) for card in view.hands[near] or ()), *enumerate(view.strips[near], 1)]
    fitting = [(slot, card) for slot, card in places if card and matches(card, target)]
    matched = matches(last[near], target)
    slot, spare = fitting[0] if fitting and not matched else (None, None)
    cards = {"target": target, "near_card": last[near], "far_card": last[1 - near], "spare": spare}
    return part(_STORY, near_matched=matched, slot=slot, **cards)
