import secrets

from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac

from games.matches.models import Seat


class Visit(models.Model):
    """How far a player has followed one correspondence match, and what they have been mailed about it."""

    seat = models.OneToOneField(Seat, models.CASCADE, primary_key=True, related_name="+")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "visits", db_index=False)
    closed = models.BooleanField(default=False, help_text="The player has seen the result.")

    seen = models.PositiveIntegerField(default=0, help_text="The last event that they watched or were told.")
    seen_at = models.DateTimeField(null=True, blank=True, help_text="When the table was last in view.")
    # The events that they were last told, which a reload tells again.
    told_after = models.PositiveIntegerField(default=0)
    told_until = models.PositiveIntegerField(default=0)
    told_at = models.DateTimeField(null=True, blank=True)

    awaited_at = models.DateTimeField(null=True, blank=True, help_text="When it last became their move.")
    mail_at = models.DateTimeField(null=True, blank=True, help_text="When to see next whether a mail is due.")
    mail_failures = models.PositiveSmallIntegerField(default=0)
    # The last of the player's moves, counted from 1, that each kind of mail was sent for.
    mailed_move = models.PositiveIntegerField(default=0)
    warned_move = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [
            models.Index(fields=["player", "closed"], name="visit_by_player"),
            models.Index(fields=["mail_at"], condition=models.Q(mail_at__isnull=False), name="visit_mail_due"),
        ]

    def __str__(self) -> str:
        return f"Visits to seat {self.seat_id}"


def new_key() -> str:
    return secrets.token_hex(16)


class Consent(models.Model):
    """A player's wish for mail. It holds for one address, once somebody who reads that address has confirmed it."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    # In the links of every mail. Whoever has it reads the mailbox, so the site never shows it to the player.
    key = models.CharField(max_length=32, unique=True, default=new_key)
    mailbox = models.CharField(max_length=64, help_text="A digest, so that an address which is removed is gone.")
    site = models.CharField(max_length=300, help_text="Where they asked, for links on a site with no public address.")
    wanted = models.BooleanField(default=True)
    asked_at = models.DateTimeField()
    confirmed_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"Consent of player {self.player_id}"

    def digest_of(self, address: str) -> str:
        return salted_hmac("mailbox", address, secret=self.key, algorithm="sha256").hexdigest()

    @property
    def is_for_present_address(self) -> bool:
        return self.mailbox == self.digest_of(self.player.email)

    def link(self, path: str) -> str:
        return (settings.SITE_URL or self.site) + path
