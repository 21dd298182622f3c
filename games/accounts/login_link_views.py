"""Logging in by a link, or by typing its code. Only a POST spends one: previews and scanners fetch links unasked."""

from urllib.parse import urlencode

from django.contrib import auth
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from games.accounts import login_links
from games.accounts.auth_views import end_present_login, onward
from games.accounts.decorators import secret_address
from games.accounts.forms import LoginCodeForm


@never_cache
@sensitive_post_parameters()
def type_code(request: HttpRequest) -> HttpResponse:
    form = LoginCodeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _log_in(request, form.cleaned_data["code"])
    return render(request, "accounts/login_code.html", {"form": form, "next": onward(request)})


@secret_address
def follow_link(request: HttpRequest, secret: str) -> HttpResponse:
    return _log_in(request, secret)


def _log_in(request: HttpRequest, typed: str) -> HttpResponse:
    try:
        link = login_links.find(request, typed)
    except login_links.TooManyGuesses:
        return _refuse(request, typed, "too many", 429)
    if not link:
        return _refuse(request, typed, "unknown", 404)
    state = login_links.state_for(request, link)
    if state != "valid" and request.user == link.player:
        # The slip is how a pupil finds the site again.
        return HttpResponseRedirect(onward(request) or "/")
    if state == "valid" and request.method != "POST":
        return render(request, "accounts/login_link.html", {"next": onward(request)})
    if state != "valid" or not login_links.spend(request, link):
        return _refuse(request, "", login_links.state_for(request, link), 410)
    end_present_login(request)
    auth.login(request, link.player)
    request.session[login_links.USED_AT] = timezone.now().timestamp()
    return HttpResponseRedirect(f"{reverse('account_password')}?{urlencode({'next': onward(request) or '/'})}")


def _refuse(request: HttpRequest, typed: str, why: str, status: int) -> HttpResponse:
    context = {"form": LoginCodeForm(initial={"code": typed}), "why": why, "next": onward(request)}
    return render(request, "accounts/login_code.html", context, status=status)
