"""The regions of the board, and the cues that go with each event."""

from games.engine.events import Event
from games.engine.parts import Part, Regions, part
from games.rules.speed.view import View


def regions(view: View) -> Regions:
    return {"tops": part("rules/speed/tops.html", tops=view.tops)}


def cue(view: View, event: Event) -> Part | None:
    return None
