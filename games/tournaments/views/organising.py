"""Setting a tournament up, and its organiser's buttons. Pressing one twice is pressing it once."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from games.accounts.decorators import signed_up
from games.accounts.models import Player
from games.accounts.repeats import answer_repeats
from games.tournaments import entries, recurring, services
from games.tournaments.formats import FORMATS
from games.tournaments.models import Tournament
from games.tournaments.refusals import Refused
from games.tournaments.set_up_form import SetUpForm
from games.tournaments.views.shortcuts import tournament_or_404


@require_http_methods(["GET", "HEAD", "POST"])
@signed_up
def new_tournament(request: HttpRequest, player: Player) -> HttpResponse:
    form = SetUpForm(player, request.POST if request.method == "POST" else None)
    if form.is_valid():
        tournament = form.tournament()
        try:
            return redirect(services.set_up(tournament))
        except Refused as refusal:
            form.add_error(None, refusal.explain(tournament))
    return render(request, "tournaments/set_up.html", {"form": form, "formats": FORMATS})


def _control(view: Callable[..., Tournament | None]) -> Callable[..., HttpResponse]:
    """For the organiser alone. It leads to the tournament that the view returns, or back."""

    @wraps(view)
    def guarded(request: HttpRequest, tournament_id: str, **kwargs: Any) -> HttpResponse:
        tournament = tournament_or_404(request, tournament_id)
        if request.user.pk != tournament.organiser_id or tournament.taken_down:
            raise PermissionDenied
        try:
            tournament = view(tournament, **kwargs) or tournament
        except Refused as refusal:
            messages.error(request, refusal.explain(tournament))
        # The projector stays where it is, and so on the full screen.
        if "HX-Request" in request.headers:
            return HttpResponse(status=204)
        # What was refused a moment ago may now be allowed.
        return answer_repeats(redirect(tournament), False)

    return require_POST(guarded)


@_control
def start(tournament: Tournament) -> None:
    services.start(tournament)


@_control
def end(tournament: Tournament) -> None:
    services.end(tournament)


@_control
def run_again(tournament: Tournament) -> Tournament | None:
    return services.run_again(tournament) if tournament.is_over else None


@_control
def stop_repeating(tournament: Tournament) -> None:
    recurring.end_series(tournament)


@_control
def remove(tournament: Tournament, entrant_id: int) -> None:
    if entrant := tournament.entrants.filter(pk=entrant_id).first():
        entries.remove(tournament, entrant.player)
