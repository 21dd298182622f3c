"""Who is shown lists of other people and their matches."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django_htmx.http import HttpResponseClientRefresh

from games.configuration.models import SiteSettings


def sees_lists(request: HttpRequest) -> bool:
    """In a template: `site_settings.public_lists or user.is_staff`."""
    return SiteSettings.for_request(request).public_lists or request.user.is_staff


def no_lists(request: HttpRequest) -> HttpResponse:
    """In place of a page that is nothing but such a list. One that is still open, and asks for news, is reloaded."""
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    return render(request, "no_lists.html", status=403)
