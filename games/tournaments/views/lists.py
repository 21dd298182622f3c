from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet, Subquery
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from games.configuration.lists import sees_lists
from games.ratings.paging import page_of
from games.tournaments.models import Entrant, Pairing, Tournament

State = Tournament.State

A_PAGE = 25
IN_THE_OVERVIEW = 6


@require_safe
def tournaments(request: HttpRequest) -> HttpResponse:
    """The beginning of each list, or with `?list=` a page of one."""
    lists = _lists(request.user.pk)
    if not sees_lists(request):
        lists = {name: rows if name == "own" else rows.none() for name, rows in lists.items()}
    if (which := request.GET.get("list")) is None:
        pages = {name: page_of(request, rows, IN_THE_OVERVIEW) for name, rows in lists.items()}
    elif which in lists:
        pages = {which: page_of(request, lists[which], A_PAGE)}
    else:
        raise Http404
    context = {"which": which, "pages": {name: page for name, page in pages.items() if page.rows}}
    return render(request, "tournaments/list.html", context)


def _lists(player_id: int | None) -> dict[str, QuerySet[Tournament]]:
    placed = Entrant.objects.exclude(status=Entrant.Status.REMOVED)
    count = placed.filter(tournament=OuterRef("pk")).values("tournament").annotate(count=Count("*")).values("count")
    every = Tournament.objects.filter(taken_down=False).annotate(entered=Subquery(count))
    listed = every.filter(listed=True)
    own = every.filter(Q(organiser=player_id) | Q(pk__in=placed.filter(player=player_id).values("tournament")))
    # A recurring one that nobody came to would fill the lists.
    was_played = Exists(Pairing.objects.filter(tournament=OuterRef("pk")))
    own = own.filter(was_played | Q(state__in=Tournament.UNFINISHED) | Q(repeats="", first_start=None))
    return {
        # Those that have not started have no end, and those that are running end last.
        "own": own.order_by(F("ends_at").desc(nulls_first=True), "-created_at", "pk") if player_id else every.none(),
        "running": listed.filter(state=State.RUNNING).order_by("-starts_at", "pk"),
        "coming": listed.filter(state=State.OPEN).order_by(F("starts_at").asc(nulls_last=True), "-created_at", "pk"),
        "finished": listed.filter(was_played, state=State.FINISHED).order_by("-ends_at", "pk"),
    }
