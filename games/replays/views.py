"""The replay page, and what its scripts fetch: the frames, and the review if it was not ready."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from games.accounts import limits
from games.boards.render import board_context
from games.engine.cards import Pair
from games.engine.record import Record
from games.engine.scene import scene
from games.engine.state import MatchState, fold
from games.matches.models import Match
from games.replays import reviews
from games.replays.address import PACES, VIEWS, Address, nearest, number
from games.replays.models import Upload
from games.replays.receipt import receipt
from games.replays.records import record_of, with_seats
from games.replays.replay import Replay, after, before, first_step, regions

# Many times the events of a real match. Drawing so many takes long enough to be felt at the live tables.
LONG_MATCH = 1_000
LONG_REQUESTS_AN_HOUR = 120
ASK_AGAIN = {"Retry-After": "1"}


def refusal_of(request: HttpRequest, match: Match) -> HttpResponse | None:
    """The one gate before a match's hidden cards."""
    if not match.is_open_to(request.user.pk):
        return render(request, "matches/private.html", status=404)
    if not match.has_replay:
        context = {"unfinished": match.status != Match.Status.ENDED, "table": match.get_absolute_url()}
        return render(request, "replays/none.html", context, status=404)
    if _is_long(match) and not limits.allow("long_replay", limits.address(request), LONG_REQUESTS_AN_HOUR, 3600):
        return render(request, "429.html", status=429)
    return None


def _is_long(match: Match) -> bool:
    return match.events.filter(seq=LONG_MATCH).exists()


def of_finished_match(view: Callable[[HttpRequest, Match], HttpResponse]) -> Callable[..., HttpResponse]:
    """Nothing is kept by caches, since a replay can be taken down."""

    @require_safe
    @cache_control(private=True, no_cache=True)
    @wraps(view)
    def guarded(request: HttpRequest, match_id: str) -> HttpResponse:
        match = get_object_or_404(with_seats(Match.objects.all()), pk=match_id)
        response = refusal_of(request, match) or view(request, match)
        # Waiting for a review reads no event, and must not use up the allowance.
        if response.status_code == 202 and _is_long(match):
            limits.give_back("long_replay", limits.address(request))
        return response

    return guarded


@of_finished_match
def replay_page(request: HttpRequest, match: Match) -> HttpResponse:
    record, seats = record_of(match), list(match.seats.all())
    own = [seat.number for seat in seats if seat.player_id and seat.player_id == request.user.pk]
    here = nearest(request.GET, Address(first_step(record), own[0] if own else "all"), len(record.entries))
    # The scrubber's own value, which is all that its form can send without scripts.
    if (time := number(request.GET.get("time", ""))) is not None:
        here = here._replace(step=Replay(record, here.view, _names(match)).step_at(time))
    if time is not None or (request.GET.get("step"), request.GET.get("view")) != (str(here.step), str(here.view)):
        return redirect(f"{request.path}{here}")
    # First, so that it is being made while the page is drawn.
    progress = reviews.ask(match, limits.address(request))
    replay = Replay(record, here.view, _names(match))
    seen = scene(fold(MatchState(record.game, record.options), record.entries[: here.step]), here.view)
    context = {
        **_review_context(match, record, replay, here, progress),
        "playable": False,
        "moves": [frame for frame in replay.frames if frame.cues],
        "receipt": receipt(record),
        "played": bool(own),
        "is_uploader": match.imported and Upload.objects.filter(match=match, player=request.user.pk or 0).exists(),
        "link": request.build_absolute_uri(str(Address(here.step, here.view))),
        "paces": [here._replace(pace=pace) for pace in PACES],
        "views": [here._replace(view=view) for view in VIEWS.values()],
        **_controls(replay, here),
    }
    return render(request, "replays/replay.html", context | board_context(seen, regions(seen)))


@of_finished_match
def frames(request: HttpRequest, match: Match) -> HttpResponse:
    replay = Replay(record_of(match), VIEWS.get(request.GET.get("view", ""), "all"), _names(match))
    return JsonResponse(replay.as_data(), json_dumps_params={"separators": (",", ":")})


@of_finished_match
def review_parts(request: HttpRequest, match: Match) -> HttpResponse:
    progress = reviews.ask(match, limits.address(request))
    context: dict[str, Any] = {"progress": progress}
    if progress.review is not None:
        record = record_of(match)
        here = nearest(request.GET, Address(first_step(record), "all"), len(record.entries))
        context = _review_context(match, record, Replay(record, here.view, _names(match)), here, progress)
    page = render_to_string("replays/review_parts.html", context, request)
    return HttpResponse(page, status=202, headers=ASK_AGAIN) if progress.pending else HttpResponse(page)


def _names(match: Match) -> Pair[str]:
    first, second = match.seats.all()
    return first.name, second.name


def _review_context(
    match: Match, record: Record, replay: Replay, here: Address, progress: reviews.Progress
) -> dict[str, Any]:
    """What a game's review templates may use."""
    seats = list(match.seats.all())
    return {
        "match": match,
        "game": record.game,
        "seats": seats,
        "names": _names(match),
        "here": here,
        "replay": replay,
        "frame": replay[here.step],
        "review": progress.review,
        "progress": progress,
    }


def _controls(replay: Replay, here: Address) -> dict[str, Any]:
    """Where each control leads. Without scripts, playback is a page that loads the next one."""
    step, following = here.step, after(replay.stops, here.step)
    jumps = {
        "first": 1,
        "turn_back": before(replay.turns, step),
        "back": before(replay.stops, step),
        "next": following,
        "turn_next": after(replay.turns, step),
        "last": replay.last.seq,
    }
    playing = here.playing and following != step
    return {
        "jumps": jumps,
        "playing": playing,
        "play": here._replace(step=1 if following == step else step, playing=not playing),
        "upcoming": here._replace(step=following),
        "wait": round((replay[following].time - replay[step].time) / float(here.pace) / 1000),
    }
