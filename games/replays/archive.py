"""The list of public replays or, on a site without public lists, of one's own."""

import secrets
from datetime import timedelta
from functools import partial
from typing import Any, NamedTuple

from django import forms
from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from msgspec.structs import replace

from games.accounts import limits, repeats
from games.accounts.models import Player
from games.configuration.lists import sees_lists
from games.configuration.models import SiteSettings
from games.engine.record import from_dict
from games.engine.verify import CUT_SHORT
from games.matches.bot_names import bot_name
from games.matches.models import Match, Seat, whole_second
from games.pool import lanes
from games.replays import bot_matches
from games.replays.address import Address
from games.replays.models import ImportedName
from games.replays.records import store, with_seats
from games.replays.replay import deal_step
from games.rules import GAMES, find_game

PAGE = 25
FEW_SEATS = 500
BOT_MATCHES_AN_HOUR = 10
BOT_MATCHES_AN_HOUR_FOR_THE_SITE = 200

DECIDED = Q(winner__isnull=False, voided=False)
NO_RESULT = Q(voided=True) | Q(winner__isnull=True, reason__in=CUT_SHORT)
WINNER = Q(number=F("match__winner"))
LOSER = Q(number=1 - F("match__winner"))


class Ending(NamedTuple):
    label: str
    match: Q
    seat: Q = Q()
    """Where a named player must have sat."""


RESULTS = {
    "won": Ending("Won", DECIDED, WINNER),
    "lost": Ending("Lost", DECIDED, LOSER),
    "drawn": Ending("Drawn", Q(winner__isnull=True) & ~NO_RESULT),
    "resigned": Ending("Resigned", DECIDED & Q(reason="resigned"), LOSER),
    "timeout": Ending("Timed out", DECIDED & Q(reason="timeout"), LOSER),
    "none": Ending("No result", NO_RESULT),
}
ANY = Ending("Any", Q())


class SearchForm(forms.Form):
    game = forms.ChoiceField(required=False, choices=[("", "Any"), *((name, g.title) for name, g in GAMES.items())])
    player = forms.CharField(required=False, max_length=150, widget=forms.TextInput({"placeholder": "Anybody"}))
    result = forms.ChoiceField(required=False, choices=[("", "Any"), *((name, r[0]) for name, r in RESULTS.items())])
    # A page is named by the match next to it, not by a number: that needs no count, and new matches do not shift it.
    older = forms.CharField(required=False)
    newer = forms.CharField(required=False)

    def matches(self, shown: QuerySet[Match]) -> QuerySet[Match]:
        game, name, result = (self.cleaned_data[field] for field in ("game", "player", "result"))
        ending = RESULTS.get(result, ANY)
        return shown.filter(ending.match, Q(game=game) if game else Q(), _seated(name, ending.seat) if name else Q())


def public() -> QuerySet[Match]:
    return Match.objects.filter(listed=True, has_replay=True)


@require_safe
def archive(request: HttpRequest) -> HttpResponse:
    search = SearchForm(request.GET, label_suffix="")
    context: dict[str, Any] = {"search": search, "games": GAMES.values(), "own_only": not sees_lists(request)}
    viewer_id = request.user.pk
    if viewer_id and not SiteSettings.for_request(request).uploads:
        context["has_imports"] = Match.objects.filter(upload__player=viewer_id, has_replay=True).exists()
    if not search.is_valid():
        return render(request, "replays/archive.html", context, status=400)
    shown = public() if sees_lists(request) else _played_by(viewer_id)
    return render(request, "replays/archive.html", context | _page(search, shown, viewer_id))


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
    # It waits for one review at most, since those are handed over one at a time.
    played = lanes.current.get().background.submit(partial(bot_matches.play, game.name, secrets.token_hex()))
    record = from_dict(played.result(), find_game)
    record = replace(record, created_at=whole_second() - timedelta(seconds=record.entries[-1].at // 1000 + 1))
    # Only the first of each game is listed, so that they never crowd out people's matches.
    match = store(record, imported=False, listed=not public().filter(game=game.name).exists())
    replay = redirect(f"{reverse('replay', args=[match.id])}{Address(deal_step(record), 'all', playing=True)}")
    # A program that posts several times in a row wants as many matches.
    return repeats.answer_repeats(replay, "page_view" in request.POST)


def _seated(name: str, seat: Q) -> Q:
    """Matches in which a player, a built-in bot or an imported name that is spelt so had such a seat."""
    imported = ImportedName.objects.filter(seat, key=ImportedName.key_of(name)).values("match")
    if not (bot := _built_in(name.lower())):
        players = Player.objects.named(name).exclude(kind=Player.Kind.DELETED)
        played = Seat.objects.filter(seat, player__in=players).order_by().values("match")
        return Q(pk__in=played.union(imported, all=True))
    seats = Seat.objects.filter(bot).order_by()
    # A busy bot is soon found among the newest matches. Looking there for a rare one would read them all.
    ids = list(seats.values_list("pk", flat=True)[:FEW_SEATS])
    if len(ids) < FEW_SEATS:
        return Q(pk__in=seats.filter(seat, pk__in=ids).values("match").union(imported, all=True))
    return Q(Exists(seats.filter(seat, match=OuterRef("pk")))) | Q(pk__in=imported)


def _built_in(name: str) -> Q:
    """The seats that records or pages give this name. Empty if it is no built-in bot's."""
    seats = Q()
    for game in GAMES.values():
        for level, label in game.levels.items():
            if name == label:
                return Q(label=label)
            if name == bot_name(game.name, level).lower():
                # Not a join, with which SQLite would go through every match of the game.
                seats |= Q(level=level) & Q(Exists(Match.objects.filter(pk=OuterRef("match"), game=game.name)))
    return seats


def _played_by(viewer_id: int | None) -> QuerySet[Match]:
    return Match.objects.filter(pk__in=Seat.objects.filter(player=viewer_id or 0).values("match"), has_replay=True)


def _page(search: SearchForm, shown: QuerySet[Match], viewer_id: int | None) -> dict[str, Any]:
    if viewer_id and search.cleaned_data["player"]:
        shown |= Match.objects.filter(upload__player=viewer_id, has_replay=True)
    found, older, newer = search.matches(shown), search.cleaned_data["older"], search.cleaned_data["newer"]
    anchor = shown.filter(pk=older or newer).first() if older or newer else None
    backwards = anchor is not None and not older
    if anchor and backwards:
        found = found.filter(ended_at__gte=anchor.ended_at).exclude(ended_at=anchor.ended_at, pk__lte=anchor.pk)
    elif anchor:
        found = found.filter(ended_at__lte=anchor.ended_at).exclude(ended_at=anchor.ended_at, pk__gte=anchor.pk)
    order = ("ended_at", "pk") if backwards else ("-ended_at", "-pk")
    rows = list(with_seats(found.order_by(*order))[: PAGE + 1])
    page, more = rows[:PAGE], len(rows) > PAGE
    if backwards:
        return {"matches": page[::-1], "has_newer": more, "has_older": True}
    return {"matches": page, "has_newer": anchor is not None, "has_older": more}
