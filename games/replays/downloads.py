"""Records and reviews to take away."""

from collections.abc import AsyncIterator

from asgiref.sync import sync_to_async
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts import limits
from games.engine.record import Record, review_to_json, to_json
from games.matches.models import Match
from games.replays import builder, reviews
from games.replays.records import lines_played_by
from games.replays.views import ASK_AGAIN, of_finished_match
from games.replays.zipped import ZippedJson

EXPORTS_AN_HOUR = 20


@of_finished_match
def record(request: HttpRequest, match: Match) -> HttpResponse:
    return builder.current.get().get(limits.address(request), match, _record_json).response(request)


def _record_json(record: Record) -> ZippedJson:
    return ZippedJson.of(to_json(record) + b"\n")


@of_finished_match
def review(request: HttpRequest, match: Match) -> HttpResponse:
    progress = reviews.ask(match, limits.address(request))
    if progress.review is not None:
        return HttpResponse(review_to_json(match.id, match.rulebook, progress.review) + b"\n", "application/json")
    if progress.failed:
        return JsonResponse({"error": "review_failed", "message": "The review could not be worked out."}, status=500)
    state = {"state": "working" if progress.working else "waiting", "ahead": progress.ahead}
    return JsonResponse(state, status=202, headers=ASK_AGAIN)


@require_safe
@never_cache
@login_required
def export(request: HttpRequest) -> HttpResponseBase:
    assert request.user.pk is not None
    if not limits.allow("export", request.user.pk, EXPORTS_AN_HOUR, 3600):
        return render(request, "429.html", status=429)
    headers = {
        "Content-Disposition": 'attachment; filename="my-matches.jsonl"',
        # Django would gzip each chunk of an asynchronous stream by itself, and browsers stop after the first.
        "Content-Encoding": "identity",
    }
    return StreamingHttpResponse(_lines(request.user.pk), "application/jsonl", headers=headers)


async def _lines(player_id: int) -> AsyncIterator[bytes]:
    """Asynchronous, because under ASGI Django gathers all of an ordinary iterator before it sends any."""
    batches = lines_played_by(player_id)
    next_lines = sync_to_async(lambda: next(batches, b""))
    while lines := await next_lines():
        yield lines
