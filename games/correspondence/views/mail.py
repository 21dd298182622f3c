from django.conf import settings
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from games.accounts import limits
from games.accounts.decorators import signed_up
from games.accounts.models import Player
from games.correspondence import consent
from games.correspondence.models import Consent

page_or_form = require_http_methods(["GET", "HEAD", "POST"])


@page_or_form
@never_cache
@signed_up
def switch(request: HttpRequest, player: Player) -> HttpResponse:
    if not settings.EMAIL_URL:
        raise Http404
    back = request.POST.get("next") or request.GET.get("next", "")
    back = back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else ""
    wish = request.POST.get("mail")
    if wish not in ("on", "off"):
        status = 400 if request.method == "POST" else 200
        return render(request, "correspondence/mail_switch.html", {"back": back}, status=status)
    outcome = "off"
    if wish == "on":
        outcome = consent.turn_on(player, request.build_absolute_uri("/").rstrip("/"), limits.address(request))
    else:
        consent.turn_off(player)
    said = render_to_string("correspondence/mail_outcome.txt", {"outcome": outcome}).strip()
    messages.add_message(request, messages.SUCCESS if outcome in ("on", "off", "asked") else messages.ERROR, said)
    return redirect(back or "account")


@page_or_form
@never_cache
def confirm(request: HttpRequest, key: str) -> HttpResponse:
    """Only a POST changes anything, here and below: mail scanners follow every link."""
    found = Consent.objects.filter(key=key).select_related("player").first()
    done = bool(found and consent.given_by(found.player))
    if not found or not (done or consent.may_confirm(found)):
        return render(request, "correspondence/mail_confirm.html", status=404)
    if request.method == "POST":
        consent.confirm(found)
        return redirect(request.path)
    return render(request, "correspondence/mail_confirm.html", {"consent": found, "done": done})


@csrf_exempt  # A mail program's one-click request has no token. The key is the proof.
@page_or_form
@never_cache
def stop(request: HttpRequest, key: str) -> HttpResponse:
    if request.method == "POST":
        consent.stop(key)
    found = Consent.objects.filter(key=key).select_related("player").first()
    return render(request, "correspondence/mail_stop.html", {"consent": found}, status=200 if found else 404)
