"""An administrator lets guests into one tournament, on a site that has none otherwise."""

from django.core.exceptions import BadRequest, PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from games.accounts.models import Player
from games.accounts.repeats import answer_repeats
from games.moderation.models import Action, Kind
from games.tournaments import entries
from games.tournaments.views.shortcuts import tournament_or_404


@require_POST
def admit(request: HttpRequest, tournament_id: str) -> HttpResponse:
    administrator = request.user
    if not isinstance(administrator, Player) or not administrator.is_superuser or administrator.is_suspended:
        raise PermissionDenied
    if (wish := request.POST.get("guests")) not in ("on", "off"):
        raise BadRequest
    tournament = tournament_or_404(request, tournament_id)
    with transaction.atomic():
        if entries.admit_guests(tournament, wish == "on"):
            kind = Kind.ADMIT_GUESTS if tournament.admits_guests else Kind.SHUT_OUT_GUESTS
            action = Action.objects.create(moderator=administrator, kind=kind, tournament=tournament)
            action.tournaments_changed.add(tournament)
    return answer_repeats(redirect(tournament), False)
