"""An administrator deletes somebody else's account, as for a pupil who has left or a guest who asks."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from games.accounts.models import Player
from games.accounts.personal_data import delete_account
from games.api import bots
from games.moderation.admin.details import viewer
from games.moderation.models import Action, Kind
from games.moderation.templatetags.moderation import admin_page


@require_http_methods(["GET", "HEAD", "POST"])
def delete(request: HttpRequest, player: Player, context: dict[str, object]) -> HttpResponse:
    """Administrators delete only their own, so no two can delete each other."""
    administrator = viewer(request)
    if not administrator.is_superuser or player.is_superuser:
        raise PermissionDenied
    if player.kind != Player.Kind.DELETED:
        if request.method != "POST":
            return render(request, "admin/delete_player.html", context | {"row": player})
        with transaction.atomic():
            (bots.delete if player.is_bot else delete_account)(player)
            Action.objects.get_or_create(kind=Kind.DELETE_ACCOUNT, player=player, defaults={"moderator": administrator})
    messages.success(request, "The account is deleted.")
    return redirect(admin_page(player))
