from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import transaction

from games.accounts.models import Player
from games.api import tokens


class Command(BaseCommand):
    help = "Prints a new API token for a bot account, revokes its old one, and creates the account if there is none."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="NAME")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        # Bytes that are not text in this terminal's encoding arrive as characters which no database takes.
        name = name.encode(errors="replace").decode()
        with transaction.atomic():
            token = tokens.issue(_bot_named(name))
        self.stdout.write(token)


def _bot_named(name: str) -> Player:
    player = Player.objects.named(name).first()
    if player is None:
        try:
            return Player.objects.create_user(Player.objects.check_name(name), kind=Player.Kind.BOT)
        except ValidationError as error:
            raise CommandError(error.messages[0]) from None
    if not player.is_bot:
        raise CommandError(f"{player.username} is a person's account. Choose another name for the bot.")
    if not player.is_active:
        raise CommandError(f"{player.username} has been deactivated, so a token would not work.")
    return player
