"""The replay page, and what its scripts fetch: the frames, and the review if it was not ready."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

from games.accounts import limits
from games.boards.render import drawn_board_context
from games.engine.cards import Pair, Viewer
from games.matches.models import Event, Match
from games.pool.waits import Postponed
from games.replays import builder, reviews
from games.replays.address import PACES, VIEWS, Address, nearest, number
from games.replays.built import BuiltReplay
from games.replays.models import Upload
from games.replays.records import with_seats
from games.replays.replay import after, before

# Many times the events of a real match. Drawing so many keeps the worker from the replays of others.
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
    if _is_long(match.id) and not limits.allow("long_replay", limits.address(request), LONG_REQUESTS_AN_HOUR, 3600):
        return render(request, "429.html", status=429)
    return None


def _is_long(match_id: str) -> bool:
    return Event.objects.filter(match=match_id, seq=LONG_MATCH).exists()


def waits_for_builder(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """For a view that passes `refusal_of`, and changes nothing before it has what the builder makes."""

    @wraps(view)
    def waiting(request: HttpRequest, match_id: str, **more: Any) -> HttpResponse:
        try:
            response = view(request, match_id, **more)
            if response.status_code != 202:
                return response
        except Postponed:
            # Nobody is sent this. With an error's status, no middleware puts a cookie in it.
            response = HttpResponse(status=409)
        except builder.Busy:
            response = HttpResponse(render_to_string("503_busy.html"), status=503, headers={"Retry-After": "5"})
        # It will be asked again, and waiting must not use up the allowance.
        if _is_long(match_id):
            limits.give_back("long_replay", limits.address(request))
        return response

    return waiting


def of_finished_match(view: Callable[[HttpRequest, Match], HttpResponse]) -> Callable[..., HttpResponse]:
    """No proxy keeps the answer, and a browser asks before it uses its copy, since a replay can be taken down."""

    @require_safe
    @cache_control(private=True, no_cache=True)
    @waits_for_builder
    @wraps(view)
    def guarded(request: HttpRequest, match_id: str) -> HttpResponse:
        match = get_object_or_404(with_seats(Match.objects.all()), pk=match_id)
        return refusal_of(request, match) or view(request, match)

    return guarded


@of_finished_match
def replay_page(request: HttpRequest, match: Match) -> HttpResponse:
    own = [seat.number for seat in match.seats.all() if seat.player_id and seat.player_id == request.user.pk]
    replay, here = _opened(request, match, own[0] if own else "all")
    # The scrubber's own value, which is all that its form can send without scripts.
    if (time := number(request.GET.get("time", ""))) is not None:
        here = here._replace(step=replay.step_at(time))
    if time is not None or (request.GET.get("step"), request.GET.get("view")) != (str(here.step), str(here.view)):
        return redirect(f"{request.path}{here}")
    context = {
        **_review_context(match, replay, here, reviews.ask(match, limits.address(request))),
        "playable": False,
        "move_list": replay.move_list(here),
        "receipt": replay.receipt,
        "played": bool(own),
        "is_uploader": match.imported and Upload.objects.filter(match=match, player=request.user.pk or 0).exists(),
        "link": request.build_absolute_uri(str(Address(here.step, here.view))),
        "paces": [here._replace(pace=pace) for pace in PACES],
        "views": [here._replace(view=view) for view in VIEWS.values()],
        **_controls(replay, here),
        **drawn_board_context(match.rulebook, here.view, replay.regions(here.step)),
    }
    return render(request, "replays/replay.html", context)


@of_finished_match
def frames(request: HttpRequest, match: Match) -> HttpResponse:
    return _opened(request, match, "all")[0].frames_json.response(request)


@of_finished_match
def review_parts(request: HttpRequest, match: Match) -> HttpResponse:
    progress = reviews.ask(match, limits.address(request))
    context: dict[str, Any] = {"progress": progress}
    if progress.review is not None:
        context = _review_context(match, *_opened(request, match, "all"), progress)
    page = render_to_string("replays/review_parts.html", context, request)
    return HttpResponse(page, status=202, headers=ASK_AGAIN) if progress.pending else HttpResponse(page)


def _opened(request: HttpRequest, match: Match, default_view: Viewer) -> tuple[BuiltReplay, Address]:
    view = VIEWS.get(request.GET.get("view", ""), default_view)
    replay = builder.current.get().get(limits.address(request), match, BuiltReplay, view, _names(match))
    return replay, nearest(request.GET, Address(replay.first_step, view), replay.last.seq)


def _names(match: Match) -> Pair[str]:
    first, second = match.seats.all()
    return first.name, second.name


def _review_context(match: Match, replay: BuiltReplay, here: Address, progress: reviews.Progress) -> dict[str, Any]:
    """What a game's review templates may use."""
    seats = list(match.seats.all())
    return {
        "match": match,
        "game": match.rulebook,
        "seats": seats,
        "names": _names(match),
        "here": here,
        "replay": replay,
        "frame": replay[here.step],
        "review": progress.review,
        "progress": progress,
    }


def _controls(replay: BuiltReplay, here: Address) -> dict[str, Any]:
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
