"""Parts to HTML. The live table, the replay and the admin all draw boards through here."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from django.template import Context, Engine
from django.utils.html import format_html
from django.utils.safestring import SafeString

from games.engine.cards import Pair, Viewer
from games.engine.events import Ended, Event, Paused, Ready, Resumed, Seated, TookOver
from games.engine.game import AnyGame
from games.engine.parts import Part, Regions, part
from games.engine.scene import Scene


@lru_cache(maxsize=8192)
def html(piece: Part) -> SafeString:
    template, context = piece
    # Line breaks and indentation would be sent on every move.
    text = Engine.get_default().get_template(template).render(Context(dict(context), use_l10n=False))
    return SafeString(" ".join(text.split()))


def near_seat(viewer: Viewer) -> int:
    """The seat at the bottom of the screen."""
    return viewer if isinstance(viewer, int) else 0


def board_context(scene: Scene, regions: Regions) -> dict[str, object]:
    """What a game's `board.html` is rendered with. Only its regions change afterwards."""
    return drawn_board_context(scene.game, scene.viewer, regions)


def drawn_board_context(game: AnyGame, viewer: Viewer, regions: Mapping[str, Part | SafeString]) -> dict[str, object]:
    """The same without a scene, where the regions may be HTML already."""
    near = near_seat(viewer)
    return {"game": game, "viewer": viewer, "near": near, "far": 1 - near, "regions": regions}


def changed(old: Regions, new: Regions) -> Regions:
    return {name: piece for name, piece in new.items() if old.get(name) != piece}


def swaps(regions: Regions) -> str:
    """For htmx. The elements stay put and only their contents change, so a press or the focus survives."""
    return "".join([f'<div id="{name}" hx-swap-oob="innerHTML">{html(piece)}</div>' for name, piece in regions.items()])


def cues(scene: Scene, events: Iterable[Event], names: Pair[str], by_name: bool = False) -> list[SafeString]:
    """The events in words, as far as this viewer may know them. The scene is from after them.

    A cue with a `seat` also gets `name` for spectators or `by_name`, and otherwise `mine`.
    """
    by_name = by_name or not isinstance(scene.viewer, int)
    told: list[SafeString] = []
    for event in events:
        if isinstance(event, TookOver):
            told.clear()  # What led to the position is no news.
        visible = scene.game.visibility.redact(event, scene.viewer)
        if visible and (cue := _cue(scene, visible)):
            template, context = cue
            seat = dict(context).get("seat")
            if isinstance(seat, int):
                who = ("name", format_html("<bdi>{}</bdi>", names[seat])) if by_name else ("mine", seat == scene.viewer)
                context += (who,)
            told.append(html((template, context)))
    return told


def _cue(scene: Scene, event: Event) -> Part | None:
    match event:
        case Seated() | TookOver() | Paused() | Resumed():
            return part("boards/cue.html", type=event.type)
        case Ready():
            return part("boards/cue.html", type=event.type, seat=event.seat)
        case Ended():
            why = {"reason": event.reason, "abandoned_for": scene.abandoned_for}
            return part("boards/cue.html", type=event.type, seat=event.winner, **why)
    return None if scene.view is None else scene.game.presentation.cue(scene.view, event)
