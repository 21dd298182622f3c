"""The page on which an administrator changes the site's settings."""

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_http_methods

from games.accounts.models import Player
from games.configuration import banner, editing
from games.configuration.forms import SettingsForm
from games.configuration.models import SiteSettings
from games.moderation.admin.details import viewer
from games.moderation.models import Action, Kind
from games.push import pages, topics
from games.push.messages import Redrawn


class SettingsAdmin(admin.ModelAdmin[SiteSettings]):
    title = "Settings"

    @property
    def list_url(self) -> str:
        return reverse("admin:configuration_sitesettings_changelist")

    def has_view_permission(self, request: HttpRequest, obj: SiteSettings | None = None) -> bool:
        return viewer(request).is_superuser

    def get_urls(self) -> list[URLPattern]:
        page = self.admin_site.admin_view(require_http_methods(["GET", "HEAD", "POST"])(self.form_view))
        return [path("", page, name="configuration_sitesettings_changelist")]

    def form_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        sent = (request.POST, request.FILES) if request.method == "POST" else ()
        form = SettingsForm(editing.read(SiteSettings.for_request(request)), *sent)
        if form.is_valid():
            action = _save(form, viewer(request))
            if not form.errors:
                messages.success(request, f"Saved. {action.reason}" if action else "There was nothing new to save.")
                return redirect(request.path)
        context = self.admin_site.each_context(request) | {"section": self, "form": form}
        return render(request, "admin/settings.html", context, status=400 if form.is_bound else 200)


@transaction.atomic
def _save(form: SettingsForm, administrator: Player) -> Action | None:
    site = editing.lock()
    before = editing.read(site)
    if not (changed := form.changes_to(before)):
        return None
    editing.write(site, changed, form.cleaned_data["logo"])
    if "banner" in changed:
        topics.publish(pages.EVERY_PAGE, Redrawn(banner.regions(site.banner)))
    pages.nudge(pages.EVERY_PAGE, "settings")
    changes = [
        {"setting": str(form[name].label), "old": form.in_words(name, before[name]), "new": form.in_words(name, value)}
        for name, value in changed.items()
    ]
    reason = f"Changed: {', '.join(change['setting'].lower() for change in changes)}."
    return Action.objects.create(
        moderator=administrator, kind=Kind.SETTINGS, reason=reason, details={"changes": changes}
    )
