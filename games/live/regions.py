"""The regions of the table page that are the same for every game."""

from collections import Counter

from games.boards import render
from games.boards.templatetags.times import duration
from games.engine.cards import SEATS
from games.engine.parts import Part, Regions, part
from games.engine.scene import Scene
from games.matches.terms import Terms

SPECTATOR = "spectator"


def room(match_id: str) -> str:
    return f"table:{match_id}"


def against_bot(terms: Terms) -> bool:
    """Whether a built-in bot has a seat. Such a table leaves out all that is there for strangers."""
    return any(sitter and sitter.level for sitter in terms.sitters)


def surroundings(scene: Scene, terms: Terms, present: Counter[str], outage: bool) -> Regions:
    """Not drawn again for a plain move, so nothing here may depend on what such a move changes."""
    regions = {
        "status": _result(scene, terms) if scene.result else _status(scene, terms, outage),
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
            expected=scene.phase != "ended" and not scene.correspondence,
            ping=None if against_bot(terms) else scene.pings[seat],
            origin=terms.origin if seat == render.near_seat(scene.viewer) else "",
        )
    return regions


def _status(scene: Scene, terms: Terms, outage: bool) -> Part:
    return part(
        "live/status.html",
        match_id=terms.id,
        game=scene.game.name,
        viewer=scene.viewer,
        phase=scene.phase,
        seated=scene.seated,
        is_ready=isinstance(scene.viewer, int) and scene.ready[scene.viewer],
        starts_itself=isinstance(scene.viewer, int) and against_bot(terms),
        rated=terms.rated,
        casual_reason=terms.casual_reason,
        resumes_at=scene.resumes_at,
        outage=outage,
        correspondence=scene.correspondence,
    )


def _result(scene: Scene, terms: Terms) -> Part:
    assert scene.result
    winner, playing = scene.result.winner, isinstance(scene.viewer, int)
    near = render.near_seat(scene.viewer)
    told = {
        "reason": scene.result.reason,
        "playing": playing,
        "won": playing and winner == scene.viewer,
        "winner": "" if winner is None else terms.names[winner],
        "loser": "" if winner is None else terms.names[1 - winner],
    }
    story = margin = ""
    if scene.view is not None:
        ending = scene.game.presentation.ending(scene.view, scene.result, near)
        story, margin = (render.html((name, (*facts, *told.items()))) for name, facts in ending)
    return part(
        "live/result.html",
        match_id=terms.id,
        rated=terms.rated,
        tournament=bool(terms.tournament),
        abandoned_for=scene.abandoned_for,
        seconds=(scene.played_ms or 0) / 1000,
        minutes=duration(scene.played_ms or 0),
        real_time=scene.game.real_time,
        story=story,
        margin=margin,
        **told,
    )


def clocks(scene: Scene, hidden: bool = False) -> Regions:
    return {
        f"clock-{seat}": part(
            "live/clock.html",
            deadline=None if hidden else scene.deadlines[seat],
            last_warning=scene.last_warning[seat],
            long=scene.correspondence,
            moved_for=scene.moved_for[seat],
            # Left out where it changes no word, so that both players' clocks are rendered as one.
            mine=seat == scene.viewer and (scene.last_warning[seat] or scene.moved_for[seat]),
        )
        for seat in SEATS
    }


def all_regions(scene: Scene, terms: Terms, present: Counter[str], outage: bool = False) -> Regions:
    # Against a bot the page says ready by itself, so there is no wait to count down.
    no_clocks = outage or (scene.phase == "waiting" and against_bot(terms))
    return scene.regions() | clocks(scene, no_clocks) | surroundings(scene, terms, present, outage)
