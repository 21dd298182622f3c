"""Signing up, with or without an invitation, and logging in."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import auth, messages
from django.contrib.auth import views as auth_views
from django.contrib.auth.hashers import make_password
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from games import hooks
from games.accounts import codes, limits
from games.accounts.decorators import secret_address
from games.accounts.forms import InvitationCodeForm, LoginForm, SignupForm
from games.accounts.models import Invitation, Player, lock_players
from games.configuration.models import SiteSettings
from games.push.consumers import close_sockets, player_topic

SIGNUPS_AN_HOUR = 120


def onward(request: HttpRequest) -> str:
    """Where on this site they were going, or ""."""
    path = request.POST.get("next") or request.GET.get("next", "")
    return path if path.isprintable() and url_has_allowed_host_and_scheme(path, request.get_host()) else ""


def redirect_keeping_next(request: HttpRequest, path: str) -> HttpResponse:
    return HttpResponseRedirect(f"{path}?{urlencode({'next': onward(request)})}" if onward(request) else path)


def end_present_login(request: HttpRequest) -> None:
    """Before another. Otherwise the sockets of the login that it replaces would live on."""
    if request.user.is_authenticated:
        if request.user.is_guest:
            hooks.call(hooks.GUEST_LEFT_BEHIND, request.user)
        auth.logout(request)


@never_cache
@sensitive_post_parameters()
def sign_up(request: HttpRequest) -> HttpResponse:
    if _has_account(request):
        return HttpResponseRedirect(onward(request) or "/")
    mode = SiteSettings.for_request(request).sign_up_in_force
    if mode == SiteSettings.SignUp.OPEN and "invitation" not in request.POST:
        return _sign_up(request, None)
    # No name is looked at here, since a refusal would tell a stranger who has an account.
    form = InvitationCodeForm(request.POST if "invitation" in request.POST else None)
    if mode != SiteSettings.SignUp.CLOSED and form.is_valid():
        return redirect_keeping_next(request, form.cleaned_data["invitation"].get_absolute_url())
    status = 403 if request.method == "POST" else 200
    return render(request, "accounts/no_signup.html", {"form": form, "next": onward(request)}, status=status)


@secret_address
@sensitive_post_parameters()
def accept_invitation(request: HttpRequest, secret: str) -> HttpResponse:
    if _has_account(request):
        messages.info(request, "You are logged in, so you need no invitation. To make another account, log out first.")
        return HttpResponseRedirect(onward(request) or "/")
    invitation = Invitation.objects.filter(code=codes.read(secret)).first()
    if not invitation:
        return _refuse_invitation(request, "unknown", 404)
    if SiteSettings.for_request(request).sign_up_in_force == SiteSettings.SignUp.CLOSED:
        return _refuse_invitation(request, "closed", 403)
    if invitation.state != "valid":
        return _refuse_invitation(request, invitation.state, 410)
    return _sign_up(request, invitation)


def _has_account(request: HttpRequest) -> bool:
    return isinstance(request.user, Player) and not request.user.is_guest


def _refuse_invitation(request: HttpRequest, why: str, status: int) -> HttpResponse:
    return render(request, "accounts/dead_invitation.html", {"why": why, "next": onward(request)}, status=status)


def _sign_up(request: HttpRequest, invitation: Invitation | None) -> HttpResponse:
    # A guest keeps their row, and with it their matches.
    player = request.user if isinstance(request.user, Player) else Player()
    form = SignupForm(player, request.POST if request.method == "POST" else None)
    status = 200
    if form.is_valid():
        # An invitation has a limit of its own, which may be a whole school behind one address.
        if not (invitation or limits.allow("signup", limits.address(request), SIGNUPS_AN_HOUR, 3600)):
            form.add_error(None, "Too many people have signed up from your network. Try again in an hour.")
            status = 429
        elif registered := _register(player.pk, form, invitation):
            auth.login(request, registered)
            close_sockets(player_topic(registered.pk))
            return HttpResponseRedirect(onward(request) or "/")
        elif invitation and not form.errors:
            invitation.refresh_from_db()
            return _refuse_invitation(request, invitation.state, 410)
    context = {"form": form, "next": onward(request), "invited": bool(invitation)}
    return render(request, "accounts/signup.html", context, status=status)


def _register(guest_id: int | None, form: SignupForm, invitation: Invitation | None = None) -> Player | None:
    """None if the name or the invitation has gone since it was checked."""
    password = make_password(form.cleaned_data["password1"])
    try:
        with transaction.atomic():
            lock_players(guest_id)
            if invitation and not invitation.spend():
                return None
            player = Player.objects.filter(pk=guest_id or 0, kind=Player.Kind.GUEST).first() or Player()
            if player.pk:
                hooks.call(hooks.PLAYER_RENAMING, player)
            player.username, player.email = form.cleaned_data["username"], form.cleaned_data["email"]
            player.kind, player.password, player.barred_shape = Player.Kind.PERSON, password, ""
            player.save()
            if invitation:
                invitation.players.add(player)
    except IntegrityError:
        form.add_error("username", "Somebody has just taken that name.")
        return None
    return player


class LogIn(auth_views.LoginView):
    form_class = LoginForm
    template_name = "accounts/login.html"

    def form_valid(self, form: Any) -> HttpResponse:
        end_present_login(self.request)
        return super().form_valid(form)
