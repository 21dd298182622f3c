"""Changes to a player's own account."""

from django.contrib import auth, messages
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from games.accounts import limits, login_links, personal_data
from games.accounts.auth_views import onward
from games.accounts.decorators import signed_up
from games.accounts.forms import EmailForm, NameForm, OwnerForm, PasswordForm
from games.accounts.models import Player
from games.push.consumers import close_sockets, player_topic

DOWNLOADS_AN_HOUR = 10


@signed_up
def change_password(request: HttpRequest, player: Player) -> HttpResponse:
    form = PasswordForm(request, player)
    if not form.is_valid():
        return render(request, "accounts/password.html", {"form": form, "next": onward(request)})
    done = "changed" if player.has_usable_password() else "saved"
    player.set_password(form.cleaned_data["new_password"])
    player.save(update_fields=["password"])
    login_links.withdraw([player])
    request.session.pop(login_links.USED_AT, None)
    auth.update_session_auth_hash(request, player)
    close_sockets(player_topic(player.pk))
    messages.success(request, f"Your password is {done}, and you are logged out everywhere else.")
    return HttpResponseRedirect(onward(request)) if onward(request) else redirect("account")


@signed_up
def change_email(request: HttpRequest, player: Player) -> HttpResponse:
    form = EmailForm(request, player, initial={"email": player.email})
    if not form.is_valid():
        return render(request, "accounts/email.html", {"form": form})
    player.email = form.cleaned_data["email"]
    player.save(update_fields=["email"])
    messages.success(request, "Your e-mail address is saved." if player.email else "Your e-mail address is removed.")
    return redirect("account")


@signed_up
def rename(request: HttpRequest, player: Player) -> HttpResponse:
    if not player.must_rename:
        return redirect("account")
    form = NameForm(Player.objects.get(pk=player.pk), request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            form.player.rename(form.cleaned_data["username"])
        except IntegrityError:
            form.add_error("username", "Somebody has just taken that name.")
        else:
            messages.success(request, "That is your name now. Use it to log in.")
            return redirect("account")
    return render(request, "accounts/rename.html", {"form": form})


@never_cache
@signed_up
def download(request: HttpRequest, player: Player) -> HttpResponse:
    if not limits.allow("download", player.pk, DOWNLOADS_AN_HOUR, 3600):
        return render(request, "429.html", status=429)
    headers = {"Content-Disposition": 'attachment; filename="cardgames-account.json"'}
    return HttpResponse(personal_data.gather(player), "application/json", headers=headers)


@signed_up
def delete(request: HttpRequest, player: Player) -> HttpResponse:
    form = OwnerForm(request, player)
    if not form.is_valid():
        context = {"form": form, "last_administrator": personal_data.is_last_administrator(player)}
        return render(request, "accounts/delete.html", context)
    try:
        personal_data.delete_account(player)
    except personal_data.LastAdministrator:
        return render(request, "accounts/delete.html", {"last_administrator": True})
    auth.logout(request)
    messages.success(request, "Your account is deleted.")
    return redirect("/")
