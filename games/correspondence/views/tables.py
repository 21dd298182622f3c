from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.correspondence import turns, visits
from games.matches.models import Seat


@require_safe
@never_cache
@login_required
def next_turn(request: HttpRequest) -> HttpResponse:
    """The most urgent move, or else a result that is news. `after` is a match to pass over."""
    after = request.GET.get("after", "")
    moves, results = turns.wanting(request.user.pk or 0, but=after)
    if found := moves or results:
        return redirect("table", found[0].match_id)
    messages.info(request, render_to_string("correspondence/none_waiting.txt", {"after": after}).strip())
    return redirect("lobby")


@require_POST
def visit(request: HttpRequest, match_id: str) -> HttpResponse:
    """A seated player's page says that it is in view."""
    seats = Seat.objects.filter(match=match_id, match__correspondence=True).select_related("match")
    seat = get_object_or_404(seats, player=request.user.pk or 0)
    news = visits.look(seat.match, seat, watched="watched" in request.POST)
    html = render_to_string("correspondence/_story.html", {"news": news})
    return JsonResponse({"waiting": news.waiting, "story": html, "until": news.until})
