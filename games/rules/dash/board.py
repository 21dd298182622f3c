"""The regions of the board, and the cues that go with each event."""

from games.engine.events import Event
from games.engine.parts import Part, Regions, part
from games.engine.scene import Scene
from games.rules.dash.view import View


def regions(scene: Scene) -> Regions:
    return {"target": part("rules/dash/target.html", target=scene.view and scene.view.target)}


def cue(view: View, event: Event) -> Part | None:
    return None
