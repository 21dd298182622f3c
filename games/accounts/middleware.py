"""A login lasts for as long as it is used."""

from collections.abc import Callable
from contextlib import suppress

from django.contrib.sessions.backends.base import UpdateError
from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from games.accounts.models import Player

RENEW_AFTER = 24 * 3600


class RenewLoginMiddleware:
    """Django counts a session's age from its last change. Its own remedy would write on every request."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response = self.get_response(request)
        # Only if the view looked, so that no request pays a query for this.
        if response.status_code < 400 and request.session.accessed and not request.session.modified:
            # The next request will do as well, so a database that cannot be written spoils no page.
            with suppress(Error, UpdateError):
                _renew(request)
        return response


def _renew(request: HttpRequest) -> None:
    if not (request.user.is_authenticated and request.user.last_login):
        return
    session, now = request.session, timezone.now().timestamp()
    if now - session.get("renewed_at", request.user.last_login.timestamp()) >= RENEW_AFTER:
        session["renewed_at"] = now
        # Once it counts as modified, the session middleware sends the cookie afresh, and fails if it cannot save.
        session.modified = False
        session.save()
        session.modified = True
        if request.user.is_guest:
            # They never log in again, and keep their nickname for as long as they come back.
            Player.objects.filter(pk=request.user.pk).update(last_login=timezone.now())
