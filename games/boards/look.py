"""The files that follow from the site's name, colour and logo."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from games.configuration.models import Icon, SiteSettings

DAY = 24 * 3600


@require_safe
def stylesheet(request: HttpRequest) -> HttpResponse:
    """A file, since the Content-Security-Policy forbids styles in the page."""
    return _kept(request, render(request, "configuration/colour.css", content_type="text/css"), DAY)


@require_safe
def icon(request: HttpRequest, size: str) -> HttpResponse:
    png = bytes(get_object_or_404(Icon, name=size).png)
    return _kept(request, HttpResponse(png, content_type="image/png"), 365 * DAY)


@require_safe
def manifest(request: HttpRequest) -> HttpResponse:
    """Lets a phone add the site to its home screen."""
    site = SiteSettings.for_request(request)

    def address(name: str) -> str:
        # Without the static files' fingerprint, or each release would look like a new icon.
        built_in = f"{settings.STATIC_URL}img/icon-{name}.png"
        return f"{reverse('site_icon', args=[name])}?v={site.look_version}" if site.logo else built_in

    app = {
        "id": "/",
        "name": site.name,
        "short_name": site.name,
        "description": "Play Speed and Dead Man's Dash with a friend or a bot, and replay every match.",
        "lang": "en",
        "start_url": "/",
        "scope": "/",
        "display": "standalone",
        "theme_color": site.palette.light.header,
        "background_color": site.palette.light.header,
        "categories": ["games"],
        "icons": [
            {"src": address("192"), "sizes": "192x192", "type": "image/png"},
            {"src": address("512"), "sizes": "512x512", "type": "image/png"},
            {"src": address("maskable"), "sizes": "512x512", "type": "image/png", "purpose": "maskable"},
        ],
        "shortcuts": [{"name": "Today's deal and puzzle", "url": "/daily/"}, {"name": "Replays", "url": "/replays/"}],
    }
    return _kept(request, JsonResponse(app, content_type="application/manifest+json"), DAY)


def _kept(request: HttpRequest, response: HttpResponse, seconds: int) -> HttpResponse:
    """Only under the current version's address: an earlier version may come back, with other contents."""
    is_current = request.GET.get("v") == SiteSettings.for_request(request).look_version
    patch_cache_control(response, public=True, max_age=seconds if is_current else 0)
    return response
