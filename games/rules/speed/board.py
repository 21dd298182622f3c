"""The regions of the board, and the cues that go with each event."""

from games.engine.events import Event
from games.engine.parts import Part, Regions, part
from games.engine.scene import Scene
from games.rules.speed.view import View


def regions(scene: Scene) -> Regions:
    return {"tops": part("rules/speed/tops.html", tops=scene.view and scene.view.tops)}


def cue(view: View, event: Event) -> Part | None:
    return None
