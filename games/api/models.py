from django.conf import settings
from django.db import models


class Token(models.Model):
    """A bot account's one token. Only its digest is kept, so a copy of the database lets nobody play as the bot."""

    player = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="token")
    digest = models.CharField(max_length=64, unique=True, editable=False)

    def __str__(self) -> str:
        return f"token of {self.player}"
