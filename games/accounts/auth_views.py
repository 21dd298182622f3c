"""Signing up and logging in."""

from typing import Any

from django.contrib import auth
from django.contrib.auth import views as auth_views
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from games import hooks
from games.accounts import limits
from games.accounts.forms import LoginForm, SignupForm
from games.accounts.models import Player, lock_players
from games.push.consumers import close_sockets, player_topic

SIGNUPS_AN_HOUR = 120


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    onward = request.POST.get("next") or request.GET.get("next", "")
    if not (onward.isprintable() and url_has_allowed_host_and_scheme(onward, request.get_host())):
        onward = ""
    # A guest keeps their row, and with it their matches.
    player = request.user if isinstance(request.user, Player) else Player()
    if player.pk and not player.is_guest:
        return HttpResponseRedirect(onward or "/")
    form = SignupForm(player, request.POST if request.method == "POST" else None)
    status = 200
    if form.is_valid():
        if not limits.allow("signup", limits.address(request), SIGNUPS_AN_HOUR, 3600):
            form.add_error(None, "Too many people have signed up from your network. Try again in an hour.")
            status = 429
        elif registered := _register(player.pk, form):
            auth.login(request, registered)
            close_sockets(player_topic(registered.pk))
            return HttpResponseRedirect(onward or "/")
    return render(request, "accounts/signup.html", {"form": form, "next": onward}, status=status)


def _register(guest_id: int | None, form: SignupForm) -> Player | None:
    password = make_password(form.cleaned_data["password1"])
    try:
        with transaction.atomic():
            lock_players(guest_id)
            player = Player.objects.filter(pk=guest_id or 0, kind=Player.Kind.GUEST).first() or Player()
            if player.pk:
                hooks.call(hooks.PLAYER_RENAMING, player)
            player.username, player.email = form.cleaned_data["username"], form.cleaned_data["email"]
            player.kind, player.password, player.barred_shape = Player.Kind.PERSON, password, ""
            player.save()
    except IntegrityError:
        form.add_error("username", "Somebody has just taken that name.")
        return None
    return player


class LogIn(auth_views.LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def form_valid(self, form: Any) -> HttpResponse:
        if self.request.user.is_authenticated:
            if self.request.user.is_guest:
                hooks.call(hooks.GUEST_LEFT_BEHIND, self.request.user)
            # Or the sockets of the login that this one replaces would live on.
            auth.logout(self.request)
        return super().form_valid(form)
