"""Making a player's bot, replacing its token and deleting it. Doing any of it twice is doing it once."""

from datetime import timedelta
from typing import Literal, TypeAlias

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from games.accounts.models import HeldName, Player, lock_players
from games.accounts.personal_data import delete_account
from games.api import owners, tokens
from games.api.models import Ownership, Token
from games.push import pages
from games.push.connection import Close
from games.push.consumers import close_sockets, player_topic

MAX_BOTS = 3
MAX_MADE, MADE_WITHIN = 10, timedelta(days=30)

# api/_refusal.html has a sentence for each.
Cause: TypeAlias = Literal["suspended", "muted", "sanctioned", "too_many", "too_often", "overtaken"]


class Refused(Exception):
    def __init__(self, cause: Cause) -> None:
        self.cause = cause


def still_counted(owner: Player) -> QuerySet[Player]:
    """Deleted bots that keep a name from others."""
    held = HeldName.objects.filter(player=OuterRef("pk"), until__gt=timezone.now())
    return owners.bots_ever_of(owner).filter(Exists(held), kind=Player.Kind.DELETED)


def objection(owner: Player) -> Cause | None:
    """Why this player may not make another bot."""
    if owner.is_suspended or not owner.is_person:
        return "suspended"
    # A name is free text.
    if owner.is_muted:
        return "muted"
    bots = list(owners.bots_ever_of(owner))
    if any(bot.is_suspended or bot.is_muted for bot in bots):
        return "sanctioned"
    if sum(bot.is_bot for bot in bots) + still_counted(owner).count() >= MAX_BOTS:
        return "too_many"
    if sum(bot.date_joined > timezone.now() - MADE_WITHIN for bot in bots) >= MAX_MADE:
        return "too_often"
    return None


@transaction.atomic
def make(owner: Player, name: str, nonce: str) -> tuple[Player, str]:
    """The bot and its token. Raises Refused, ValidationError, or IntegrityError if the name has just been taken."""
    lock_players(owner.pk)
    owner = Player.objects.get(pk=owner.pk)
    if bot := owners.bots_of(owner).filter(pk__in=Player.objects.named(Player.normalize_username(name))).first():
        if token := tokens.just_issued(bot, nonce):
            return bot, token
        raise Refused("overtaken")
    if cause := objection(owner):
        raise Refused(cause)
    bot = Player.objects.create_user(Player.objects.check_name(name), kind=Player.Kind.BOT)
    Ownership.objects.create(bot=bot, owner=owner)
    return bot, tokens.issue(bot, nonce)


@transaction.atomic
def replace_token(bot: Player, mark: str, nonce: str) -> str:
    """`mark` is that of the token to be replaced, so an old form ends no newer one. Raises Refused."""
    lock_players(bot.pk)
    current = Token.objects.filter(player=bot).first()
    if current and (token := tokens.just_issued(bot, nonce)):
        bot.token = current
        return token
    if current is None or current.mark != mark:
        raise Refused("overtaken")
    _tell_owner(bot)
    # `revocations` closes the old one's sockets.
    return tokens.issue(bot, nonce)


def keeps_name(bot: Player) -> bool:
    """If it is deleted. Otherwise nobody knows the bot, and a slip in its name should cost nothing."""
    return bot.is_suspended or bot.seats.exists() or bot.entries.exists() or bot.organised.exists()


@transaction.atomic
def delete(bot: Player) -> None:
    # First, so that the program hears "stop" and not "reconnect".
    close_sockets(player_topic(bot.pk), Close.FORBIDDEN)
    delete_account(bot)
    Token.objects.filter(player=bot).delete()
    if not keeps_name(bot):
        bot.held_names.exclude(until=None).delete()
    _tell_owner(bot)


def _tell_owner(bot: Player) -> None:
    pages.nudge(player_topic(owners.answerable_id(bot)), "bots")
