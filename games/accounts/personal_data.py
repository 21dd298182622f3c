"""Handing over what the site knows of a player, and forgetting it."""

import json
from typing import Any

import msgspec
from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.db.models import Q
from django.utils.module_loading import import_string

from games import hooks
from games.accounts import held_names
from games.accounts.models import Block, Player, lock_players
from games.push.consumers import close_sockets, player_topic


class LastAdministrator(Exception):
    pass


def gather(player: Player) -> bytes:
    """data.json. A row at a time, since one call for all of it would keep the interpreter from the tables."""
    account = {
        "name": player.username,
        "email": player.email,
        "joined": player.date_joined,
        "last_login": player.last_login,
        "blocks": [block.blocked.name for block in player.blocks_made.select_related("blocked")],
    }
    parts = {key: list(map(_encoded, import_string(rows)(player))) for key, rows in hooks.PERSONAL_DATA.items()}
    return msgspec.json.encode({"account": _encoded(account), **parts})


def _encoded(row: Any) -> msgspec.Raw:
    return (
        row if isinstance(row, msgspec.Raw) else msgspec.Raw(json.dumps(row, cls=DjangoJSONEncoder, ensure_ascii=False))
    )


def is_last_administrator(player: Player) -> bool:
    """One who is suspended cannot open the admin, and so does not count."""
    others = Player.objects.filter(is_superuser=True, is_staff=True, is_active=True).exclude(pk=player.pk)
    return player.is_superuser and all(other.is_suspended for other in others)


@transaction.atomic
def delete_account(player: Player) -> None:
    """Raises LastAdministrator."""
    hooks.call(hooks.ACCOUNT_LOCKING, player)
    # An administrator locks the others too, or two who leave at once would each count on the other.
    locked = Q(pk=player.pk) | Q(is_superuser=True) if player.is_superuser else Q(pk=player.pk)
    lock_players(*Player.objects.filter(locked).values_list("pk", flat=True))
    # A moderator may have acted while the password was being checked.
    player.refresh_from_db()
    if player.kind == Player.Kind.DELETED:
        return
    if is_last_administrator(player):
        raise LastAdministrator
    held_names.hold_after_deletion(player)
    # First, so that no seat can be taken behind the hooks' backs.
    Player.objects.filter(pk=player.pk).update(is_active=False)
    hooks.call(hooks.ACCOUNT_DELETING, player)
    Block.objects.filter(Q(blocker=player) | Q(blocked=player)).delete()
    player.groups.clear()
    player.user_permissions.clear()
    player.kind, player.username = Player.Kind.DELETED, Player.objects.unused_name("Deleted")
    player.email = player.first_name = player.last_name = player.barred_shape = ""
    player.is_active = player.is_staff = player.is_superuser = False
    player.last_login = None
    player.set_unusable_password()
    player.save()
    close_sockets(player_topic(player.pk))
