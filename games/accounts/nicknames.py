"""Names that guests pick for themselves. They follow the rules of every other name."""

import re

from django.core.exceptions import ValidationError

from games.accounts import guest_names, limits, names
from games.accounts.models import Player, lock_players
from games.accounts.spelling import tidy

CHANGES_AN_HOUR = 5
# Not what a moderator has barred or the site keeps for itself, which a digit would not make any better.
WORTH_A_SUGGESTION = ("taken", "lookalike", "held", "characters", "length")


def may_pick(player: Player | None) -> bool:
    """A visitor or a guest, but for one whose name a moderator has taken away."""
    return player is None or (player.is_guest and not player.must_rename)


def change(guest: Player, typed: str) -> None:
    """In a transaction. Raises ValidationError or IntegrityError. Moderators still find them by the old name."""
    lock_players(guest.pk)
    guest.refresh_from_db()
    if not may_pick(guest) or tidy(typed) in ("", guest.username):
        return
    name = Player.objects.check_name(typed, guest)
    if not limits.allow("nickname", guest.pk, CHANGES_AN_HOUR, 3600):
        raise ValidationError("You have changed your nickname too often. Keep it for now.", "too_often")
    guest.rename(name)


def suggest(typed: str, owner: Player | None) -> str:
    """A free name much like one that was refused, or "" if there is none."""
    # What is not ASCII may be a vowel sign, so `check_name` is left to judge it.
    spelled = re.sub(r"[^A-Za-z0-9\u0080-\U0001efff]+|\s+", "_", tidy(typed)).strip("_")[: names.LONGEST]
    stem = spelled.rstrip("0123456789")[: names.LONGEST - 2]
    numbers = [*"2345", *(guest_names.number(2) for _ in range(4))]
    for name in (spelled, *(stem + number for number in numbers if stem)):
        try:
            return Player.objects.check_name(name, owner)
        except ValidationError as refusal:
            if refusal.code not in WORTH_A_SUGGESTION:
                break
    return ""
