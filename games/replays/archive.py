"""The list of public replays."""

import secrets
from datetime import timedelta
from typing import Any

from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import replace

from games.accounts import limits
from games.accounts.models import Player
from games.engine.game import LEVELS
from games.engine.simulate import simulate
from games.engine.verify import CALLED_OFF
from games.matches.models import Match, Seat, whole_second
from games.replays.address import Address
from games.replays.records import store, with_seats
from games.replays.reel import deal_step
from games.rules import GAMES

PAGE = 25
FEW_SEATS = 500
BOT_MATCHES_AN_HOUR = 10
BOT_MATCHES_AN_HOUR_FOR_THE_SITE = 200

DECIDED = Q(winner__isnull=False)
RESULTS = {
    "won": ("Won", DECIDED),
    "lost": ("Lost", DECIDED),
    "drawn": ("Drawn", ~DECIDED & ~Q(reason__in=CALLED_OFF)),
    "resigned": ("Resigned", Q(reason="resigned")),
    "timeout": ("Timed out", Q(reason="timeout")),
    "none": ("No result", ~DECIDED & Q(reason__in=CALLED_OFF)),
}


class Search(forms.Form):
    game = forms.ChoiceField(required=False, choices=[("", "Any"), *((name, g.title) for name, g in GAMES.items())])
    player = forms.CharField(required=False, max_length=150, widget=forms.TextInput({"placeholder": "Anybody"}))
    result = forms.ChoiceField(required=False, choices=[("", "Any"), *((name, r[0]) for name, r in RESULTS.items())])
    # A page is named by the match next to it, not by a number: that needs no count, and new matches do not shift it.
    older = forms.CharField(required=False)
    newer = forms.CharField(required=False)

    def matches(self) -> QuerySet[Match]:
        game, name, result = (self.cleaned_data[field] for field in ("game", "player", "result"))
        wanted = (Q(game=game) if game else Q()) & (RESULTS[result][1] if result else Q())
        return public().filter(wanted & _seated(name, result) if name else wanted)


def public() -> QuerySet[Match]:
    return Match.objects.filter(listed=True, has_replay=True)


@require_safe
def archive(request: HttpRequest) -> HttpResponse:
    search = Search(request.GET, label_suffix="")
    context: dict[str, Any] = {"search": search, "games": GAMES.values()}
    if not search.is_valid():
        return render(request, "replays/archive.html", context, status=400)
    return render(request, "replays/archive.html", context | _page(search))


@require_POST
def bots_play(request: HttpRequest) -> HttpResponse:
    """They play on a simulated clock, so the replay is there at once."""
    game = GAMES.get(request.POST.get("game", next(iter(GAMES))))
    if game is None:
        return HttpResponseBadRequest("There is no such game.", "text/plain")
    if not (
        limits.allow("bots_play", limits.address(request), BOT_MATCHES_AN_HOUR, 3600)
        and limits.allow("bots_play", "site", BOT_MATCHES_AN_HOUR_FOR_THE_SITE, 3600)
    ):
        return render(request, "429.html", status=429)
    record = simulate(game, levels=("hard", "medium"), key=secrets.token_hex())
    record = replace(record, created_at=whole_second() - timedelta(seconds=record.entries[-1].at // 1000 + 1))
    # Only the first of each game is listed, so that they never crowd out people's matches.
    match = store(record, imported=False, listed=not public().filter(game=game.name).exists())
    return redirect(f"{reverse('replay', args=[match.id])}{Address(deal_step(record), 'all', playing=True)}")


def _seated(name: str, result: str) -> Q:
    """Matches in which this player or built-in bot sat, and won or lost if that is asked. Never by an imported name."""
    if name.lower() in LEVELS:
        seats = Seat.objects.filter(label=name.lower()).order_by()
        number = {"won": Q(number=OuterRef("winner")), "lost": Q(number=1 - OuterRef("winner"))}
        sat = Q(Exists(seats.filter(number.get(result, Q()), match=OuterRef("pk"))), imported=False)
        # A busy bot is soon found among the newest matches. Looking there for a rare one would read them all.
        ids = list(seats.values_list("match", flat=True)[:FEW_SEATS])
        return sat & Q(pk__in=ids) if len(ids) < FEW_SEATS else sat
    player = Player.objects.named(name).exclude(kind=Player.Kind.DELETED).first()
    winner = {"won": Q(winner=F("seats__number")), "lost": Q(winner=1 - F("seats__number"))}
    return Q(seats__player=player) & winner.get(result, Q()) if player else Q(pk__in=[])


def _page(search: Search) -> dict[str, Any]:
    found, older, newer = search.matches(), search.cleaned_data["older"], search.cleaned_data["newer"]
    edge = public().filter(pk=older or newer).first() if older or newer else None
    backwards = edge is not None and not older
    if edge and backwards:
        found = found.filter(ended_at__gte=edge.ended_at).exclude(ended_at=edge.ended_at, pk__lte=edge.pk)
    elif edge:
        found = found.filter(ended_at__lte=edge.ended_at).exclude(ended_at=edge.ended_at, pk__gte=edge.pk)
    order = ("ended_at", "pk") if backwards else ("-ended_at", "-pk")
    rows = list(with_seats(found.order_by(*order))[: PAGE + 1])
    page, more = rows[:PAGE], len(rows) > PAGE
    if backwards:
        return {"matches": page[::-1], "has_newer": more, "has_older": True}
    return {"matches": page, "has_newer": edge is not None, "has_older": more}
