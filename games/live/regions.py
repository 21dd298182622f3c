"""The regions of the table page that are the same for every game."""

from collections import Counter

from games.engine.cards import SEATS
from games.engine.parts import Regions, part
from games.engine.scene import Scene
from games.matches.terms import Terms

SPECTATOR = "spectator"


def room(match_id: str) -> str:
    return f"table:{match_id}"


def surroundings(scene: Scene, terms: Terms, present: Counter[str], outage: bool) -> Regions:
    """Not drawn again for a plain move, so nothing here may depend on what such a move changes."""
    regions = {
        "status": part(
            "live/status.html",
            match_id=terms.id,
            game=scene.game.name,
            viewer=scene.viewer,
            names=terms.names,
            phase=scene.phase,
            seated=scene.seated,
            is_ready=isinstance(scene.viewer, int) and scene.ready[scene.viewer],
            dealt=scene.view is not None,
            rated=terms.rated,
            casual_reason=terms.casual_reason,
            resumes_at=scene.resumes_at,
            result=scene.result,
            abandoned_for=scene.abandoned_for,
            outage=outage,
        ),
        "stakes": part("live/stakes.html", rated=terms.rated),
        "spectators": part("live/spectators.html", count=present[SPECTATOR]),
    }
    for seat, sitter in enumerate(terms.sitters):
        regions[f"seat-{seat}"] = part(
            "live/seat.html",
            sitter=sitter,
            mine=seat == scene.viewer,
            connected=seat == scene.viewer or present[str(seat)] > 0 or bool(sitter and sitter.level),
            ready=scene.phase == "waiting" and scene.ready[seat],
            ended=scene.phase == "ended",
            ping=scene.pings[seat],
        )
    return regions


def clocks(scene: Scene, outage: bool = False) -> Regions:
    return {
        f"clock-{seat}": part(
            "live/clock.html",
            deadline=None if outage else scene.deadlines[seat],
            last_warning=scene.last_warning[seat],
            moved_for=scene.moved_for[seat],
            mine=seat == scene.viewer,
        )
        for seat in SEATS
    }


def all_regions(scene: Scene, terms: Terms, present: Counter[str], outage: bool = False) -> Regions:
    return scene.regions() | clocks(scene, outage) | surroundings(scene, terms, present, outage)
