"""What search engines may fetch, and what they may list."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from games.configuration.models import SiteSettings
from games.matches.models import Match
from games.tournaments.models import Tournament

# Endless, costly or personal. Nothing of a match or a tournament is here: a crawler that may not fetch a page never
# sees its noindex, and may list the bare address.
DISALLOWED = (
    "/accounts/",
    "/admin/",
    "/api/",
    "/blocked/",
    "/daily/puzzles/",
    "/in/",
    "/lobby/",
    "/pairing/",
    "/play/",
    "/report/",
    "/standing/",
    "/tables/",
    "/turns/",
    "/replays/?",
    "/replays/import/",
    "/replays/mine.jsonl",
    "/players/*?",
    "/tournaments/?",
)
# An address that has one of these is the key to what it shows.
KEYS = {"match_id", "tournament_id", "code"}
OF_A_LISTED_MATCH = ("replay", "record", "review")
OF_A_LISTED_TOURNAMENT = ("tournament", "standings_json")


@require_safe
def robots_txt(request: HttpRequest) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {path}" for path in (("/",) if settings.PRIVATE else DISALLOWED))]
    return HttpResponse("\n".join(lines) + "\n", "text/plain; charset=utf-8")


class NoIndexMiddleware:
    """Every route of a match or a tournament is kept out unless it is named above, so a new one cannot be forgotten."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        route = request.resolver_match
        if not route or request.method not in ("GET", "HEAD"):
            return response
        if route.url_name == "profile" and not SiteSettings.for_request(request).public_lists:
            response["X-Robots-Tag"] = "noindex"
        elif KEYS & route.kwargs.keys():
            # A replay links to each of its steps, in every view and at every pace.
            is_public = response.status_code < 400 and _is_public(request, route.url_name, route.kwargs)
            response["X-Robots-Tag"] = "nofollow" if is_public else "noindex, nofollow"
        return response


def _is_public(request: HttpRequest, route: str | None, keys: dict[str, str]) -> bool:
    if route in OF_A_LISTED_MATCH:
        listed = Match.objects.filter(pk=keys["match_id"], listed=True).exists()
    elif route in OF_A_LISTED_TOURNAMENT:
        listed = Tournament.objects.filter(pk=keys["tournament_id"], listed=True).exists()
    else:
        return False
    return listed and not settings.PRIVATE and SiteSettings.for_request(request).public_lists
