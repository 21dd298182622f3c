"""Matches, and what was said at them."""

import re
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from games.accounts.models import Player
from games.chat.models import Line
from games.matches.models import Match, Seat
from games.moderation import evidence, proposals
from games.moderation.admin.details import DecisionAdmin, viewer
from games.moderation.admin.lists import Choice, choice_filter, values_of
from games.moderation.admin.tournaments import tournament_named
from games.moderation.former_names import ever_named
from games.moderation.forms import DecisionOptions
from games.moderation.templatetags.moderation import admin_link
from games.replays.address import number
from games.replays.models import ImportedName
from games.replays.records import with_seats
from games.rules import GAMES
from games.tournaments.models import Pairing

CHAT_SHOWN = 200


def match_named(term: str) -> str:
    """The ID in a pasted link, or else the term itself."""
    link = re.search("/matches/([a-z0-9]+)", term)
    return link[1] if link else term.lower()


class MatchAdmin(DecisionAdmin[Match]):
    title, change_form_template = "Matches", "admin/match.html"
    search_help_text = "A match's or tournament's ID or link, or a player's whole name"
    ordering = ["-created_at", "-id"]
    list_display = ["players", "game_title", "state", "when"]
    list_filter = [
        choice_filter("game", *values_of("game", ((name, game.title) for name, game in GAMES.items()))),
        choice_filter("status", *values_of("status", Match.Status.choices)),
        choice_filter(
            "kind",
            Choice("rated", "Rated", Q(rated=True)),
            Choice("imported", "Imported", Q(imported=True)),
            Choice("timeout", "Lost on time", Q(reason="timeout")),
            Choice("stopped", "Stopped", Q(reason="stopped")),
            Choice("voided", "Voided", Q(voided=True)),
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return with_seats(super().get_queryset(request))

    def player_condition(self, player: Player) -> Q:
        return Q(pk__in=Seat.objects.filter(player=player).values("match"))

    def search_condition(self, request: HttpRequest, term: str) -> Q:
        played = Seat.objects.filter(player__in=ever_named(term)).order_by().values("match")
        imported = ImportedName.objects.filter(key=ImportedName.key_of(term)).values("match")
        found = played.union(imported, all=True)
        if found.exists():
            return Q(pk__in=found)
        paired = Pairing.objects.filter(tournament=tournament_named(term))
        return Q(pk__in=paired.values("match")) if paired.exists() else Q(pk=match_named(term))

    def players(self, match: Match) -> str:
        return " vs ".join(seat.name for seat in match.seats.all())

    @admin.display(description="Game")
    def game_title(self, match: Match) -> str:
        return match.game_title

    def state(self, match: Match) -> str:
        return render_to_string("admin/_match_state.html", {"match": match})

    def get_options(self, request: HttpRequest, row: Match) -> DecisionOptions:
        against = proposals.for_match(row)
        seated = [seat.player for seat in row.seats.all() if seat.player and against]
        return DecisionOptions([*against, *proposals.for_void(row)], match=row, suspects=seated)

    def get_context_data(self, request: HttpRequest, row: Match) -> dict[str, Any]:
        chat = evidence.readable_chat(viewer(request)).filter(match=row).order_by("-id")[:CHAT_SHOWN]
        return evidence.board_context(row, number(request.GET.get("step", "")), with_log=True) | {
            "chat": list(chat)[::-1],
            "uploader": proposals.uploader(row),
            "ledger": row.rating_changes.select_related("standing__player").order_by("id"),
            "taken": row.actions.select_related("moderator", "player").order_by("id"),
        }


class LineAdmin(DecisionAdmin[Line]):
    title, change_form_template = "Chat", "admin/line.html"
    search_help_text = "Words, a player's whole name, or a match's ID or link"
    list_display = ["text", "said_by", "state", "when"]
    list_filter = [
        choice_filter(
            "kind",
            Choice("hidden", "Hidden", Q(hidden=True)),
            Choice("spectator", "By a spectator", Q(by_spectator=True)),
        )
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Line]:
        return evidence.readable_chat(viewer(request))

    def player_condition(self, player: Player) -> Q:
        return Q(author=player)

    def search_condition(self, request: HttpRequest, term: str) -> Q:
        if Match.objects.filter(pk=match_named(term)).exists():
            return Q(match=match_named(term))
        return Q(text__icontains=term) | Q(author__in=ever_named(term))

    def said_by(self, line: Line) -> str:
        return admin_link(line.author)

    def state(self, line: Line) -> str:
        return "Hidden" if line.hidden else ""

    def get_options(self, request: HttpRequest, row: Line) -> DecisionOptions:
        return DecisionOptions(proposals.for_line(row), player=row.author)

    def get_context_data(self, request: HttpRequest, row: Line) -> dict[str, Any]:
        return {"chat": evidence.chat_around(viewer(request), row.match_id, Q(pk__lte=row.pk))}
