"""What the result says of the cards."""

from games.engine.cards import Seat
from games.engine.events import Ended
from games.engine.parts import Part, part
from games.rules.speed.view import View


def ending(view: View, result: Ended, near: Seat) -> tuple[Part, Part]:
    left = tuple(view.hand_sizes[seat] + view.reserve_sizes[seat] for seat in (near, 1 - near))
    return part("rules/speed/story.html"), part("rules/speed/margin.html", left=left, most=max(left))
