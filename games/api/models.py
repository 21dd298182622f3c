from django.conf import settings
from django.db import models


class Token(models.Model):
    """A bot account's one token. Only its digest is kept, so a copy of the database lets nobody play as the bot."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="token")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    issued_at = models.DateTimeField(null=True, blank=True, editable=False)
    # Roughly: `online` says how often it is written.
    polled_at = models.DateTimeField(null=True, blank=True, editable=False, db_index=True)

    def __str__(self) -> str:
        return f"token of {self.player}"

    @property
    def mark(self) -> str:
        """Tells this token from the bot's others, on a page that must not hold it."""
        return self.digest[:16]


class Ownership(models.Model):
    """Who answers for a bot. It outlasts the bot, so that deleting one clears no record and resets no limit."""

    bot = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="ownership")
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, "ownerships")

    def __str__(self) -> str:
        return f"{self.owner} owns {self.bot}"
