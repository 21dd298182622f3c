import re
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.template.loader import render_to_string

from games.accounts.models import Player
from games.moderation import proposals, tournament_effects
from games.moderation.admin.details import DecisionAdmin
from games.moderation.admin.lists import Choice, choice_filter, values_of
from games.moderation.former_names import ever_named
from games.moderation.forms import DecisionOptions
from games.moderation.models import Action, Kind
from games.moderation.templatetags.moderation import admin_link
from games.tournaments import standings
from games.tournaments.models import Entrant, Tournament


def tournament_named(term: str) -> str:
    """The ID in a pasted link, or else the term itself."""
    link = re.search("/tournaments/([a-z0-9]+)", term)
    return link[1] if link else term.lower()


class TournamentAdmin(DecisionAdmin[Tournament]):
    title, change_form_template = "Tournaments", "admin/tournament.html"
    search_help_text = "Part of its name, its link or code, or its organiser's whole name"
    ordering = ["-created_at", "-id"]
    list_display = ["name", "organised_by", "status", "when"]
    list_filter = [
        choice_filter("state", *values_of("state", Tournament.State.choices)),
        choice_filter(
            "kind",
            Choice("listed", "Listed", Q(listed=True)),
            Choice("recurring", "Recurring", ~Q(repeats="")),
            Choice("taken_down", "Taken down", Q(taken_down=True)),
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        return super().get_queryset(request).select_related("organiser")

    def player_condition(self, player: Player) -> Q:
        return Q(organiser=player) | Q(pk__in=Entrant.objects.filter(player=player).values("tournament"))

    def search_condition(self, request: HttpRequest, term: str) -> Q:
        renamings = Action.objects.filter(kind=Kind.RENAME_TOURNAMENT, tournament_name__icontains=term)
        named = Q(name__icontains=term) | Q(pk__in=renamings.values("tournaments_changed"))
        return named | Q(pk=tournament_named(term)) | Q(code=term.replace(" ", "")) | Q(organiser__in=ever_named(term))

    def organised_by(self, tournament: Tournament) -> str:
        return admin_link(tournament.organiser)

    def status(self, tournament: Tournament) -> str:
        return render_to_string("admin/_tournament_state.html", {"tournament": tournament})

    def get_options(self, request: HttpRequest, row: Tournament) -> DecisionOptions:
        return DecisionOptions(proposals.for_tournaments(row), player=row.organiser)

    def get_context_data(self, request: HttpRequest, row: Tournament) -> dict[str, Any]:
        return {
            "standings": standings.of(row),
            "removed": row.entrants.filter(status=Entrant.Status.REMOVED).select_related("player").order_by("pk"),
            "namesakes": tournament_effects.namesakes(row).exclude(pk=row.pk).count(),
            "taken": row.actions.select_related("moderator", "player").order_by("id"),
        }
