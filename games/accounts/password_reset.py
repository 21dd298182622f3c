"""Getting back in without the password."""

import logging
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import views as auth_views
from django.core import mail
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse, reverse_lazy
from django.views.decorators.cache import never_cache

from games.accounts import envelopes, limits, login_links, passwords
from games.accounts.auth_views import onward, redirect_keeping_next
from games.accounts.forms import ResetForm, ResetRequestForm
from games.accounts.models import Player
from games.configuration.models import SiteSettings
from games.push.consumers import close_sockets, player_topic

logger = logging.getLogger(__name__)

RESETS_AN_ADDRESS_AN_HOUR = 20
RESETS_A_MAILBOX_AN_HOUR = 3

# True also when the mail server turns down the message itself, which cannot be told without giving an account away.
ASKED = (
    "If an account has that address, we have asked the mail server to send it a link. "
    "Look in your spam folder too, and ask a moderator if nothing comes."
)
NOT_SENT = "The site could not send mail to that address. Try again later, or ask a moderator for a link."
TOO_MANY = "Too many requests. Look in your spam folder, or try again in an hour."


@never_cache
def ask(request: HttpRequest) -> HttpResponse:
    if not settings.EMAIL_URL:
        return render(request, "accounts/reset_by_moderator.html", {"next": onward(request)})
    form = ResetRequestForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        email = form.cleaned_data["email"]
        if not (
            limits.allow("reset", limits.address(request), RESETS_AN_ADDRESS_AN_HOUR, 3600)
            and limits.allow("reset-mailbox", email.casefold(), RESETS_A_MAILBOX_AN_HOUR, 3600)
        ):
            form.add_error(None, TOO_MANY)
        elif _mail_links(request, email, form.get_users(email)):
            messages.success(request, ASKED)
            return redirect_keeping_next(request, reverse("account_login"))
        else:
            limits.give_back("reset-mailbox", email.casefold())
            form.add_error(None, NOT_SENT)
    return render(request, "accounts/reset.html", {"form": form, "next": onward(request)})


def _mail_links(request: HttpRequest, email: str, players: Iterable[Any]) -> bool:
    """False if no mail can go to this address. The answer is settled before anybody's account comes into it."""
    takes_mail = False
    try:
        with mail.get_connection() as backend:
            envelopes.try_out(backend, email)
            takes_mail = True
            for player in players:
                _mail_link(request, player, backend)
    except (OSError, ValueError) as error:
        logger.error("Could not mail a password link: %r", error)
    return takes_mail


def _mail_link(request: HttpRequest, player: Player, backend: Any) -> None:
    with passwords.replacing_reset_path(player) as path:
        context = {"player": player, "domain": request.get_host(), "link": request.build_absolute_uri(path)}
        subject = render_to_string("accounts/reset_subject.txt", request=request).strip()
        body = render_to_string("accounts/reset_mail.txt", context)
        sender = SiteSettings.for_request(request).mail_sender
        mail.send_mail(subject, body, sender, [player.email], connection=backend)


class Reset(auth_views.PasswordResetConfirmView):
    form_class = ResetForm
    token_generator = passwords.NewestLinkOnly()
    template_name = "accounts/reset_confirm.html"
    success_url = reverse_lazy("account_login")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        self.request.session[passwords.HAS_RESET] = form.user.pk
        login_links.withdraw([form.user])
        close_sockets(player_topic(form.user.pk))
        messages.success(self.request, "Your password is changed. Log in with the new one.")
        return response
