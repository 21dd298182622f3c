from django.conf import settings
from django.db import models
from django.utils import timezone

from games.matches.models import Match


class Upload(models.Model):
    """Who brought an imported match. Moderators and the limits use it; the replay never shows it."""

    match = models.OneToOneField(Match, models.PROTECT, primary_key=True, related_name="upload")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="uploads")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.match_id} from {self.player}"
