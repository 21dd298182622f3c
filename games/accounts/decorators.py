"""Who a view is for, and who may learn its address."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.cache import never_cache

from games.accounts.models import Player


def signed_up(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Passes the view its `player` after the request. A visitor is sent to log in, and a guest to sign up."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not isinstance(request.user, Player):
            return redirect_to_login(request.get_full_path())
        if request.user.is_guest:
            return redirect_to_login(request.get_full_path(), reverse("account_signup"))
        return view(request, request.user, **kwargs)

    return guarded


def secret_address(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Keeps the page's address out of caches, search engines, Referer headers and the `next` of its links."""

    @never_cache
    @wraps(view)
    def discreet(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        vars(request)["has_secret_address"] = True
        response = view(request, **kwargs)
        # Not "no-referrer", under which a form's Origin is "null" and fails the CSRF check.
        response["Referrer-Policy"] = "strict-origin"
        response["X-Robots-Tag"] = "noindex"
        return response

    return discreet
