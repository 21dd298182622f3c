from datetime import datetime

from django.conf import settings
from django.db import models
from django.utils import timezone

from games.matches.models import Match


class Seeker(models.Model):
    """A place in the queue for quick pairing. It counts only while its player has the waiting page open."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    game = models.CharField(max_length=20)
    rating = models.IntegerField()
    since = models.DateTimeField(default=timezone.now)
    # Kept after pairing, so that a tab which missed the news still finds the table.
    match = models.ForeignKey(Match, models.CASCADE, "+", null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.player} seeks {self.game}"

    def waited(self, now: datetime) -> float:
        """In seconds. The system clock may have been set back since."""
        return abs((now - self.since).total_seconds())


class Rematch(models.Model):
    """While `match` is open it is an offer, with the other player invited. One that falls through stays stored."""

    previous = models.ForeignKey(Match, models.CASCADE, related_name="+")
    match = models.OneToOneField(Match, models.CASCADE, related_name="rematch_of")
    # Where the running score starts.
    first = models.ForeignKey(Match, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"{self.match_id} after {self.previous_id}"


class Decline(models.Model):
    """The invited player said no. The log says only that the match was abandoned."""

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    host = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", db_index=False)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["host", "at"], name="decline_by_host")]

    def __str__(self) -> str:
        return f"{self.match_id} declined"


class Withdrawal(models.Model):
    """Why the site took an open table back. The log says only that the match was abandoned."""

    class Cause(models.TextChoices):
        PLAYING = "playing"
        COUNTERED = "countered"
        COOLDOWN = "cooldown"
        EXPIRED = "expired"

    match = models.OneToOneField(Match, models.CASCADE, primary_key=True, related_name="+")
    cause = models.CharField(max_length=20, choices=Cause)

    def __str__(self) -> str:
        return f"{self.match_id} withdrawn: {self.cause}"


class Arrival(models.Model):
    """The guest that a browser became a moment ago. The second half of a double click has no login yet."""

    browser = models.CharField(primary_key=True, max_length=64)
    guest = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, "+", null=True, blank=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.guest} arrived"
