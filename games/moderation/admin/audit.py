"""The audit log, and the sanctions that came of it."""

from collections.abc import Sequence
from typing import Any

from django.db.models import F, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

from games.api import owners
from games.moderation import evidence, mentions, proposals, roles
from games.moderation.admin.details import DecisionAdmin, viewer
from games.moderation.admin.lists import Choice, choice_filter, values_of
from games.moderation.admin.matches import match_named
from games.moderation.admin.tournaments import tournament_named
from games.moderation.decisions import SANCTIONS
from games.moderation.former_names import ever_named
from games.moderation.forms import DecisionOptions
from games.moderation.models import Action, Kind, Sanction
from games.moderation.templatetags.moderation import admin_link


class ActionAdmin(DecisionAdmin[Action]):
    title, change_form_template = "Audit log", "admin/action.html"
    search_help_text = "Words of a reason, a whole name, or a match's or tournament's ID"
    list_display = ["kind", "about", "by", "why", "when"]
    list_filter = [choice_filter("kind", *values_of("kind", Kind.choices))]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Action]:
        own = owners.answered_for_by(viewer(request))
        actions = super().get_queryset(request).exclude(kind__in=roles.CLOSINGS, player__in=own)
        # The details of a change of settings may hold whole legal pages.
        return actions.select_related("moderator", "player", "match", "tournament").defer("details")

    def search_condition(self, request: HttpRequest, term: str) -> Q:
        named = ever_named(term.removeprefix("@"))
        wanted = Q(reason__icontains=term) | Q(player__in=named) | Q(moderator__in=named) | Q(match=match_named(term))
        wanted |= Q(tournament=tournament_named(term))
        for player in named:
            wanted |= Q(reason__contains=mentions.key(player.pk))
        return wanted

    def about(self, action: Action) -> str:
        return admin_link(action.player or action.match or action.tournament)

    def by(self, action: Action) -> str:
        return action.moderator.name

    def why(self, action: Action) -> str:
        return Truncator(action.reason_with_names).chars(80)

    def get_context_data(self, request: HttpRequest, row: Action) -> dict[str, Any]:
        return {"action": row, "line": evidence.readable_chat(viewer(request)).filter(pk=row.line_id or 0).first()}


class SanctionAdmin(DecisionAdmin[Sanction]):
    title, change_form_template = "Sanctions", "admin/sanction.html"
    search_help_text = "Words of a reason, or a player's whole name"
    list_display = ["__str__", "state", "why", "when"]
    date_field = "action.created_at"
    list_filter = [
        choice_filter(
            "state",
            Choice("appealed", "Appeal waiting", lambda: Q(pk__in=Sanction.objects.appealed())),
            Choice("in_force", "In force", lambda: Q(pk__in=Sanction.objects.in_force())),
            Choice("lifted", "Lifted", Q(lifted__isnull=False)),
        ),
        choice_filter("kind", *values_of("action__kind", ((kind.value, kind.label) for kind in SANCTIONS))),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Sanction]:
        return Sanction.objects.in_full()

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Sanction], term: str
    ) -> tuple[QuerySet[Sanction], bool]:
        """Somebody who was only told of a void is listed if they appeal it."""
        listed = queryset.filter(Q(action__player=F("player")) | Q(appealed_at__isnull=False))
        return super().get_search_results(request, listed, term)

    def search_condition(self, request: HttpRequest, term: str) -> Q:
        return Q(action__reason__icontains=term) | Q(player__in=ever_named(term))

    def state(self, sanction: Sanction) -> str:
        marks = {"In force": sanction.is_in_force, "Appeal waiting": sanction.awaits_answer, "Lifted": sanction.lifted}
        marks |= {"Not on their record": not sanction.is_on_record}
        return ", ".join(mark for mark, applies in marks.items() if applies)

    def why(self, sanction: Sanction) -> str:
        return Truncator(sanction.action.reason_with_names).chars(80)

    def get_options(self, request: HttpRequest, row: Sanction) -> DecisionOptions:
        return DecisionOptions(proposals.for_sanction(row), player=row.player)

    def response_decided(self, request: HttpRequest, row: Sanction, actions: Sequence[Action]) -> HttpResponse:
        return redirect("admin:index") if row.awaits_answer else super().response_decided(request, row, actions)

    def get_context_data(self, request: HttpRequest, row: Sanction) -> dict[str, Any]:
        line = evidence.readable_chat(viewer(request)).filter(pk=row.action.line_id or 0).first()
        return evidence.player_context(row.player, viewer(request)) | {"action": row.action, "line": line}
