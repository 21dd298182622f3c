"""Who a view is for."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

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
