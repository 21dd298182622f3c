"""Who gets into the admin, and its index page: the queue."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.shortcuts import render
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts.auth_views import LogIn
from games.accounts.models import Invitation, Player, Sheet
from games.chat.models import Line
from games.configuration.models import SiteSettings
from games.matches.models import LIVE, Match
from games.moderation.admin.audit import ActionAdmin, SanctionAdmin
from games.moderation.admin.cases import CaseAdmin
from games.moderation.admin.configuration import SettingsAdmin
from games.moderation.admin.invitations import InvitationAdmin
from games.moderation.admin.matches import LineAdmin, MatchAdmin
from games.moderation.admin.players import PlayerAdmin
from games.moderation.admin.sheets import SheetAdmin
from games.moderation.admin.tournaments import TournamentAdmin
from games.moderation.models import Action, Case, Report, Sanction
from games.replays.records import with_seats
from games.tournaments.models import Tournament

SECTIONS: dict[Any, Any] = {
    Case: CaseAdmin,
    Sanction: SanctionAdmin,
    Player: PlayerAdmin,
    Match: MatchAdmin,
    Tournament: TournamentAdmin,
    Line: LineAdmin,
    Action: ActionAdmin,
    SiteSettings: SettingsAdmin,
    Invitation: InvitationAdmin,
    Sheet: SheetAdmin,
}


class ModerationSite(admin.AdminSite):
    def has_permission(self, request: HttpRequest) -> bool:
        return isinstance(request.user, Player) and super().has_permission(request) and not request.user.is_suspended

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @never_cache
        @wraps(view)
        def guarded(request: HttpRequest, **route: Any) -> Any:
            if not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path(), reverse("admin:login"))
            return view(request, **route) if self.has_permission(request) else render(request, "403.html", status=403)

        return guarded

    def get_urls(self) -> list[URLPattern | URLResolver]:
        """Without Django's own login and password pages, which have no limit on guesses."""
        return [
            path("", self.admin_view(require_safe(self.index)), name="index"),
            path("login/", LogIn.as_view(next_page="admin:index"), name="login"),
            *(path(f"{each.opts.app_label}/{each.opts.model_name}/", include(each.urls)) for each in self.sections),
        ]

    @property
    def sections(self) -> list[Any]:
        return [self.get_model_admin(model) for model in SECTIONS]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        return {"sections": [section for section in self.sections if section.has_view_permission(request)]}

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        reported = Exists(Report.objects.filter(case=OuterRef("pk")))
        cases = self.get_model_admin(Case).get_queryset(request).filter(outcome="")
        lists = {
            # What people have reported comes before what was only noticed, and then whatever has waited longest.
            "cases": cases.order_by(reported.desc(), "id"),
            "appeals": Sanction.objects.appealed().in_full().order_by("appealed_at"),
            "running": with_seats(Match.objects.filter(LIVE, status="running")).order_by("-created_at"),
            "actions": self.get_model_admin(Action).get_queryset(request),
        }
        context = self.each_context(request)
        visible = {section.model for section in context["sections"]}
        context |= {name: rows for name, rows in lists.items() if rows.model in visible}
        return render(request, "admin/index.html", context)


site = ModerationSite()
for model, model_admin in SECTIONS.items():
    site.register(model, model_admin)
