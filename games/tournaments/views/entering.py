"""A player's own way through a tournament."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from games.accounts import nicknames, repeats
from games.accounts.guests import TooManyGuests
from games.live.regions import room
from games.lobby.guests import known_player
from games.lobby.views.shortcuts import fragment
from games.matches.models import Match, Seat
from games.push import presence
from games.tournaments import entries, joining, outlook, tables
from games.tournaments.entry_form import NicknameForm
from games.tournaments.models import Entrant, Pairing
from games.tournaments.refusals import Refused
from games.tournaments.views.shortcuts import tournament_or_404


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def join(request: HttpRequest, tournament_id: str) -> HttpResponse:
    """Also to come back from a pause."""
    tournament, form = tournament_or_404(request, tournament_id), NicknameForm(request.POST)
    if request.method != "POST":
        return redirect(tournament)
    suggestion = ""
    if form.is_valid():
        try:
            joining.join(request, tournament, form.cleaned_data["nickname"])
        except Refused as refusal:
            messages.error(request, refusal.explain(tournament))
            return repeats.answer_repeats(redirect(tournament), False)
        except TooManyGuests:
            form.add_error("nickname", "Too many guests have come from your network. Log in, or try again in an hour.")
        except ValidationError as error:
            if error.code in nicknames.WORTH_A_SUGGESTION:
                suggestion = nicknames.suggest(form.cleaned_data["nickname"], known_player(request))
            names_a_member = settings.PRIVATE and error.code == "lookalike"
            form.add_error("nickname", "That looks too much like a name that is taken." if names_a_member else error)
        else:
            return redirect(tournament)
    return render(request, "tournaments/join.html", {"tournament": tournament, "form": form, "suggestion": suggestion})


@require_POST
def pause(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = tournament_or_404(request, tournament_id)
    if player := known_player(request):
        entries.pause(tournament, player)
    return redirect(tournament)


@require_POST
def leave(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament = tournament_or_404(request, tournament_id)
    if player := known_player(request):
        entries.leave(tournament, player)
    return redirect(tournament)


@require_safe
@never_cache
def entry(request: HttpRequest, tournament_id: str) -> HttpResponse:
    tournament, player = tournament_or_404(request, tournament_id), known_player(request)
    if "outside" in request.GET and joining.is_entered(player):
        # They have joined in another tab, and this one would not take them to their match.
        return HttpResponseClientRefresh()
    context = {"tournament": tournament, "outlook": outlook.of(tournament, player)}
    return fragment(request, "tournaments/_outlook.html", context)


@require_safe
@never_cache
def call(request: HttpRequest) -> HttpResponse:
    """The notice, on any page, of the match that the viewer should be at. `at` is the table whose page asks."""
    player = known_player(request)
    if player is None:
        return HttpResponse(status=204)
    entrant = Entrant.objects.filter(player=player, match__isnull=False).select_related("tournament").first()
    context = {}
    if entrant and entrant.match_id and entrant.match_id != request.GET.get("at"):
        other = Seat.objects.exclude(player=player).get(match=entrant.match_id)
        is_there = presence.members(room(entrant.match_id))[str(1 - other.number)]
        context = {"tournament": entrant.tournament, "other": other, "is_there": is_there}
    return fragment(request, "tournaments/_called.html", context)


@require_safe
@never_cache
def aftermath(request: HttpRequest, match_id: str) -> HttpResponse:
    """The part of the result panel that says what a match has earned, and what comes next."""
    pairing = get_object_or_404(Pairing, match=match_id, match__status=Match.Status.ENDED)
    assert pairing.match
    part = tables.part_of(pairing.match, request)
    mine = next((one for one in (pairing.first, pairing.second) if one.player_id == request.user.pk), None)
    context = {
        "match": pairing.match,
        "part": part,
        "tournament": part.tournament,
        "mine": mine,
        "outcome": outlook.outcome(pairing, mine.pk if mine else pairing.first_id),
        "stage": mine and part.tournament and outlook.of(part.tournament, mine.player).stage,
    }
    return fragment(request, "tournaments/_aftermath.html", context)


@require_safe
@never_cache
def beside(request: HttpRequest, match_id: str) -> HttpResponse:
    """A table's panel about its tournament, which may be renamed, ended or taken down during the match."""
    match = get_object_or_404(Match.objects.exclude(tournament=""), pk=match_id)
    playable = match.seats.filter(player=request.user.pk or 0).exists()
    context = {"match": match, "part": tables.part_of(match, request), "playable": playable, "out_of_band": True}
    return render(request, "tournaments/_beside.html", context)
