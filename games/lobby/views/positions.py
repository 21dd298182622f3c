"""Playing on from a step of a replay."""

from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts import limits
from games.boards.render import board_context
from games.engine.cards import SEATS
from games.engine.game import AnyGame
from games.engine.openings import Opening
from games.engine.positions import NoPosition
from games.engine.scene import scene
from games.engine.state import MatchState, fold, stamp
from games.ladder.progress import next_level
from games.lobby import positions
from games.lobby.forms import LevelField, switch
from games.lobby.guests import known_player, player_or_guest
from games.lobby.services import Refused
from games.lobby.views.shortcuts import action, go_to_new_table, pace
from games.matches.bot_names import bot_name
from games.matches.models import Match
from games.replays.positions import opening_of
from games.replays.records import with_seats
from games.replays.views import refusal_of, waits_for_builder


class PositionForm(forms.Form):
    seat = forms.TypedChoiceField(choices=[(seat, seat) for seat in SEATS], coerce=int)
    friend = forms.BooleanField(required=False)
    timed = switch("Play with clocks")

    def __init__(self, game: AnyGame, data: Any = None) -> None:
        super().__init__(data)
        if not self["friend"].data:
            self.fields["level"] = LevelField(game)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@waits_for_builder
def play_from(request: HttpRequest, match_id: str, seq: int) -> HttpResponse:
    match = get_object_or_404(with_seats(Match.objects.all()), pk=match_id)
    if refusal := refusal_of(request, match):
        return refusal
    try:
        opening = opening_of(match, seq, limits.address(request))
    except NoPosition as no:
        context = {"match": match, "seq": seq, "cause": no.cause}
        return render(request, "lobby/no_position.html", context, status=404 if no.cause == "no_step" else 409)
    return _start(request, match, opening) if request.method == "POST" else _offer(request, match, seq, opening)


@never_cache
@require_safe
def same_deal(request: HttpRequest, match_id: str) -> HttpResponse:
    match = get_object_or_404(Match, pk=match_id)
    if refusal := refusal_of(request, match):
        return refusal
    return redirect(reverse("play_from", args=[match.id, match.events.get(type="dealt").seq]) + "?friend")


def _offer(request: HttpRequest, match: Match, seq: int, opening: Opening) -> HttpResponse:
    game, player, seats = match.rulebook, known_player(request), list(match.seats.all())
    own = next((seat.number for seat in seats if player and seat.player_id == player.pk), 0)
    seat = {"0": 0, "1": 1}.get(request.GET.get("seat", ""), own)
    blank = MatchState(game, game.options(match.options))
    seen = scene(fold(blank, stamp(blank, opening.events, 0)), seat)
    context = {
        "match": match,
        "seq": seq,
        "seats": seats,
        "is_deal": len(opening.events) == 1,
        "for_friend": "friend" in request.GET and not match.is_private,
        "form": PositionForm(game),
        "levels": {number: bot_name(game.name, number) for number in game.levels},
        "level": seats[1 - seat].level or next_level(player, game),
        "playable": False,
    }
    return render(request, "lobby/position.html", context | board_context(seen, seen.regions()))


@action
def _start(request: HttpRequest, match: Match, opening: Opening) -> HttpResponse:
    form = PositionForm(match.rulebook, request.POST)
    if not form.is_valid():
        raise Refused("bad_level" if form.has_error("level") else "bad_form")
    chosen = form.cleaned_data
    if chosen["friend"] and match.is_private:
        raise Refused("private")
    player = player_or_guest(request)
    pace(player)
    level = None if chosen["friend"] else match.rulebook.level(chosen["level"])
    table = positions.play_on(match, opening, player, chosen["seat"], level, timed=chosen["timed"])
    return go_to_new_table(request, table)
