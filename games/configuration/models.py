"""What an administrator has chosen for this site."""

from django.conf import settings
from django.db import models
from django.http import HttpRequest


class SiteSettings(models.Model):
    """One row at most. Nothing keeps it for longer than a request, so a change holds at once in every process."""

    class SignUp(models.TextChoices):
        OPEN = "open"
        INVITATION = "invitation", "By invitation"
        CLOSED = "closed"

    class Chat(models.TextChoices):
        FREE = "free"
        PHRASES = "phrases", "Ready-made phrases only"
        OFF = "off"

    id = models.PositiveSmallIntegerField(primary_key=True, default=1, editable=False)
    name = models.CharField(max_length=40, default="cardgames")
    contact = models.EmailField(blank=True)
    sign_up = models.CharField(max_length=10, choices=SignUp, default=SignUp.OPEN)
    guests = models.BooleanField(default=True)
    chat = models.CharField(max_length=10, choices=Chat, default=Chat.FREE)
    uploads = models.BooleanField(default=True)
    public_lists = models.BooleanField(default=True)

    class Meta:
        verbose_name = verbose_name_plural = "site settings"

    def __str__(self) -> str:
        return "Site settings"

    @classmethod
    def load(cls) -> "SiteSettings":
        return next(iter(cls.objects.all()), None) or cls()

    @classmethod
    def for_request(cls, request: HttpRequest) -> "SiteSettings":
        if "site_settings" not in vars(request):
            vars(request)["site_settings"] = cls.load()
        found: SiteSettings = vars(request)["site_settings"]
        return found

    @property
    def is_private(self) -> bool:
        return settings.PRIVATE

    @property
    def sign_up_in_force(self) -> str:
        return self.SignUp.INVITATION if self.is_private and self.sign_up == self.SignUp.OPEN else self.sign_up

    @property
    def allows_guests(self) -> bool:
        return self.guests and not self.is_private
