"""Who gets into the admin, and its index page: the queue."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import admin
from django.contrib.auth.views import redirect_to_login
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from games.accounts.auth_views import LogIn
from games.accounts.models import Player
from games.matches.models import Match
from games.moderation.models import Action, Case, Report, Sanction
from games.replays.records import with_seats

SHOWN = 15
SHOWN_BESIDE = 6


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
            *(
                path(f"{pages.opts.app_label}/{pages.opts.model_name}/", include(pages.urls))
                for pages in self._registry.values()
            ),
        ]

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        sections = [pages for pages in self._registry.values() if pages.has_view_permission(request)]
        return {"sections": sections}

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        response: HttpResponse = render(request, "admin/index.html", self.each_context(request) | self._queue(request))
        return response

    def _queue(self, request: HttpRequest) -> dict[str, Any]:
        reported = Exists(Report.objects.filter(case=OuterRef("pk")))
        cases = self.get_model_admin(Case).get_queryset(request).filter(outcome="")
        lists = {
            # What people have reported comes before what was only noticed, and then whatever has waited longest.
            "cases": (cases.order_by(reported.desc(), "id"), SHOWN),
            "appeals": (Sanction.objects.appealed().in_full().order_by("appealed_at"), SHOWN),
            "running": (with_seats(Match.objects.filter(status="running")).order_by("-created_at"), SHOWN_BESIDE),
            "actions": (self.get_model_admin(Action).get_queryset(request), SHOWN_BESIDE),
        }
        return {
            name: {"rows": rows[:most], "count": None if name == "actions" else rows.count()}
            for name, (rows, most) in lists.items()
            if self.get_model_admin(rows.model).has_view_permission(request)
        }
