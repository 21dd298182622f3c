from collections.abc import Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path
from django.utils import timezone

from games.accounts import passwords, repeats
from games.accounts.models import Player
from games.api import owners
from games.boards.links import public_link
from games.boards.templatetags.times import moment
from games.moderation import evidence, proposals
from games.moderation.admin import deletion
from games.moderation.admin.details import DecisionAdmin, viewer
from games.moderation.admin.lists import Choice, choice_filter, values_of
from games.moderation.former_names import ever_named_like
from games.moderation.forms import DecisionOptions
from games.moderation.models import Action, Kind


class PlayerAdmin(DecisionAdmin[Player]):
    title, change_form_template = "Players", "admin/player.html"
    search_help_text = "Part of a name, or of a former one"
    list_display = ["player", "kind", "state", "joined"]
    list_filter = [
        choice_filter("kind", *values_of("kind", Player.Kind.choices)),
        choice_filter(
            "state",
            Choice("muted", "Muted", lambda: Q(muted_until__gt=timezone.now())),
            Choice("suspended", "Suspended", lambda: Q(suspended_until__gt=timezone.now())),
            Choice("staff", "Staff", Q(is_staff=True)),
        ),
    ]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.delete_account_view)
        return [*super().get_urls(), path("<int:player_id>/delete/", view, name="accounts_player_delete")]

    def delete_account_view(self, request: HttpRequest, player_id: int) -> HttpResponse:
        return deletion.delete(request, get_object_or_404(Player, pk=player_id), self.base_context(request))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return super().get_queryset(request).select_related("ownership__owner").prefetch_related("former_names")

    def player_condition(self, player: Player) -> Q:
        return Q(pk=player.pk)

    def search_condition(self, request: HttpRequest, term: str) -> Q:
        by_name = Q(pk__in=ever_named_like(term))
        return by_name | Q(email__iexact=term) if viewer(request).is_superuser else by_name

    def player(self, player: Player) -> str:
        name = f"{player.name} (formerly {names})" if (names := self.formerly(player)) else player.name
        return f"{name}, run by {owner.name}" if (owner := owners.owner_of(player)) else name

    def formerly(self, player: Player) -> str:
        return ", ".join(dict.fromkeys(former.name for former in player.former_names.all()))

    def joined(self, player: Player) -> str:
        return moment(player.date_joined, "day")

    def state(self, player: Player) -> str:
        marks = {"Staff": player.is_staff, "Suspended": player.is_suspended, "Muted": player.is_muted}
        return ", ".join(mark for mark, applies in marks.items() if applies)

    def get_options(self, request: HttpRequest, row: Player) -> DecisionOptions:
        return DecisionOptions([*proposals.against(row), *proposals.for_account(row)], player=row)

    def get_context_data(self, request: HttpRequest, row: Player) -> dict[str, Any]:
        return evidence.player_context(row, viewer(request)) | {
            "open_case": evidence.readable_cases(viewer(request)).filter(player=row, outcome="").first(),
            "formerly": self.formerly(row),
            "outcomes": evidence.report_outcomes(row),
        }

    def response_decided(self, request: HttpRequest, row: Player, actions: Sequence[Action]) -> HttpResponse:
        if actions[-1].kind != Kind.RESET_LINK:
            return super().response_decided(request, row, actions)
        # In this one answer only. A redirect or a message would leave it in an address or a cookie.
        link = public_link(request, passwords.reset_path(row))
        page = render(request, "admin/reset_link.html", self.base_context(request) | {"row": row, "link": link})
        return repeats.answer_repeats(page)
