"""A player's pages for their own bots."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from games.accounts.decorators import signed_up
from games.accounts.models import Player, lock_players
from games.api import bots, online, owners
from games.api.forms import BotNameForm, NewBotForm, ReplaceForm
from games.api.models import Token
from games.boards.links import public_link

form_page = require_http_methods(["GET", "HEAD", "POST"])


@form_page
@never_cache
@signed_up
def own_bots(request: HttpRequest, player: Player) -> HttpResponse:
    form = NewBotForm(_posted(request))
    if form.is_valid():
        try:
            with _name_checked(form):
                return _show_token(request, *bots.make(player, form.cleaned_data["name"], form.cleaned_data["nonce"]))
        except bots.Refused as refusal:
            return _back(request, messages.ERROR, "exists" if refusal.cause == "overtaken" else "not_made")
    objection = bots.objection(player)
    context = _guide(request) | {
        "form": form,
        "bots": [(bot, online.is_online(bot)) for bot in owners.bots_of(player).select_related("token")],
        "objection": objection,
        "still_counted": bots.still_counted(player).count(),
        "limits": {"bots": bots.MAX_BOTS, "made": bots.MAX_MADE, "days": bots.MADE_WITHIN.days},
    }
    return render(request, "api/own_bots.html", context)


def _about_one(view: Callable[[HttpRequest, Player], HttpResponse]) -> Callable[..., HttpResponse]:
    @form_page
    @never_cache
    @signed_up
    @wraps(view)
    def guarded(request: HttpRequest, player: Player, bot_id: int) -> HttpResponse:
        bot = get_object_or_404(owners.bots_ever_of(player).select_related("token"), pk=bot_id)
        if not bot.is_bot:
            return _back(request, messages.INFO, "deleted")
        return _back(request, messages.ERROR, "suspended") if player.is_suspended else view(request, bot)

    return guarded


@_about_one
def replace_token(request: HttpRequest, bot: Player) -> HttpResponse:
    form = ReplaceForm(_posted(request), initial={"replaces": bot.token.mark})
    if not form.is_bound:
        return render(request, "api/replace_token.html", {"form": form, "bot": bot})
    if not form.is_valid():
        return _back(request, messages.ERROR, "not_replaced")
    try:
        token = bots.replace_token(bot, form.cleaned_data["replaces"], form.cleaned_data["nonce"])
    except bots.Refused:
        return _back(request, messages.ERROR, "not_replaced")
    return _show_token(request, bot, token)


@require_safe
@never_cache
@signed_up
def check_token(request: HttpRequest, player: Player, bot_id: int) -> HttpResponse:
    """Asked by a page that shows a token, which it takes off the screen once that is dead."""
    bot = get_object_or_404(owners.bots_ever_of(player), pk=bot_id)
    token = Token.objects.filter(player=bot).first()
    if token and token.mark == request.GET.get("mark"):
        return HttpResponse(status=204)
    return render(request, "api/_token_gone.html")


@_about_one
def rename(request: HttpRequest, bot: Player) -> HttpResponse:
    form = BotNameForm(_posted(request))
    if form.is_valid():
        with _name_checked(form), transaction.atomic():
            lock_players(bot.pk)
            bot.refresh_from_db()
            if bot.must_rename:
                bot.rename(Player.objects.check_name(form.cleaned_data["name"], bot))
                return _back(request, messages.SUCCESS, "renamed")
    if not bot.must_rename and not form.errors:
        return redirect("own_bots")
    return render(request, "api/rename.html", {"form": form})


@_about_one
def delete(request: HttpRequest, bot: Player) -> HttpResponse:
    if request.method != "POST":
        return render(request, "api/delete.html", {"bot": bot, "keeps_name": bots.keeps_name(bot)})
    bots.delete(bot)
    return _back(request, messages.SUCCESS, "deleted")


@contextmanager
def _name_checked(form: BotNameForm) -> Iterator[None]:
    try:
        yield
    except ValidationError as fault:
        form.add_error("name", fault)
    except IntegrityError:
        form.add_error("name", "Somebody has just taken that name.")


def _show_token(request: HttpRequest, bot: Player, token: str) -> HttpResponse:
    # In this answer only. A redirect or a message would leave it in an address, a cookie or the cache of repeats.
    return render(request, "api/token.html", _guide(request) | {"bot": bot, "token": token})


def _guide(request: HttpRequest) -> dict[str, object]:
    return {"address": public_link(request, "/").removesuffix("/")}


def _back(request: HttpRequest, level: int, outcome: str) -> HttpResponse:
    messages.add_message(request, level, render_to_string("api/outcome.txt", {"outcome": outcome}).strip())
    return redirect("own_bots")


def _posted(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None
