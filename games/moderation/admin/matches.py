"""Matches, and what was said at them."""

import re
from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from games.accounts.models import Player
from games.chat.models import Line
from games.matches.models import Match, Seat
from games.moderation import evidence, proposals
from games.moderation.admin.base import Offer, Pages, choice_filter, viewer
from games.moderation.former_names import ever_named
from games.moderation.templatetags.moderation import admin_link
from games.replays.address import number
from games.replays.models import ImportedName
from games.replays.records import with_seats
from games.rules import GAMES

CHAT_SHOWN = 200


def match_named(term: str) -> str:
    """The ID in a pasted link, or else the term itself."""
    link = re.search("/matches/([a-z0-9]+)", term)
    return link[1] if link else term.lower()


class MatchAdmin(Pages[Match]):
    title, page_template = "Matches", "admin/match.html"
    search_help_text = "A match's ID or link, or a player's whole name"
    ordering = ["-created_at", "-id"]
    list_display = ["players", "played", "state", "when"]
    list_filter = [
        choice_filter("game", **{name: (game.title, Q(game=name)) for name, game in GAMES.items()}),
        choice_filter("status", **{key: (str(label), Q(status=key)) for key, label in Match.Status.choices}),
        choice_filter(
            "kind",
            rated=("Rated", Q(rated=True)),
            imported=("Imported", Q(imported=True)),
            timeout=("Lost on time", Q(reason="timeout")),
            stopped=("Stopped", Q(reason="stopped")),
            voided=("Voided", Q(voided=True)),
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Match]:
        return with_seats(super().get_queryset(request))

    def of_player(self, player: Player) -> Q:
        return Q(pk__in=Seat.objects.filter(player=player).values("match"))

    def search(self, request: HttpRequest, term: str) -> Q:
        played = Seat.objects.filter(player__in=ever_named(term)).order_by().values("match")
        imported = ImportedName.objects.filter(key=ImportedName.key_of(term)).values("match")
        found = played.union(imported, all=True)
        return Q(pk__in=found) if found.exists() else Q(pk=match_named(term))

    def players(self, match: Match) -> str:
        return " vs ".join(seat.name for seat in match.seats.all())

    @admin.display(description="Game")
    def played(self, match: Match) -> str:
        return match.game_title

    def state(self, match: Match) -> str:
        marks = {"rated": match.rated, "imported": match.imported, "voided": match.voided}
        how = match.get_status_display() + (f" ({match.reason.replace('_', ' ')})" if match.reason else "")
        return ", ".join([how, *(mark for mark, applies in marks.items() if applies)])

    def offer(self, request: HttpRequest, row: Match) -> Offer:
        strikes = proposals.for_match(row)
        seated = [seat.player for seat in row.seats.all() if seat.player and strikes]
        return Offer([*strikes, *proposals.for_void(row)], match=row, suspects=seated)

    def facts(self, request: HttpRequest, row: Match) -> dict[str, Any]:
        chat = evidence.readable_chat(viewer(request)).filter(match=row).order_by("-id")[:CHAT_SHOWN]
        return evidence.moment(row, number(request.GET.get("step", "")), with_log=True) | {
            "chat": list(chat)[::-1],
            "state": self.state(row),
            "uploader": proposals.uploader(row),
            "ledger": row.rating_changes.select_related("standing__player").order_by("id"),
            "taken": row.actions.select_related("moderator", "player").order_by("id"),
        }


class LineAdmin(Pages[Line]):
    title, page_template = "Chat", "admin/line.html"
    search_help_text = "Words, a player's whole name, or a match's ID or link"
    list_display = ["text", "said_by", "state", "when"]
    list_filter = [
        choice_filter("kind", hidden=("Hidden", Q(hidden=True)), spectator=("By a spectator", Q(by_spectator=True)))
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Line]:
        return evidence.readable_chat(viewer(request))

    def of_player(self, player: Player) -> Q:
        return Q(author=player)

    def search(self, request: HttpRequest, term: str) -> Q:
        if Match.objects.filter(pk=match_named(term)).exists():
            return Q(match=match_named(term))
        return Q(text__icontains=term) | Q(author__in=ever_named(term))

    def said_by(self, line: Line) -> str:
        return admin_link(line.author)

    def state(self, line: Line) -> str:
        return "Hidden" if line.hidden else ""

    def offer(self, request: HttpRequest, row: Line) -> Offer:
        return Offer(proposals.for_line(row), player=row.author)

    def facts(self, request: HttpRequest, row: Line) -> dict[str, Any]:
        return {"chat": evidence.chat_around(viewer(request), row.match_id, Q(pk__lte=row.pk))}
