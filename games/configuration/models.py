"""What an administrator has chosen for this site."""

from email.headerregistry import Address
from email.utils import parseaddr
from hashlib import sha256

from django.conf import settings
from django.db import models
from django.http import HttpRequest

from games.configuration import colours

DEFAULT_NAME = "cardgames"
LEGAL_TITLES = {"terms": "Terms", "privacy": "Privacy", "imprint": "Imprint"}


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
    name = models.CharField(max_length=40, default=DEFAULT_NAME)
    colour = models.CharField(max_length=7, blank=True)
    welcome = models.TextField(blank=True)
    banner = models.CharField(max_length=200, blank=True)
    # Every page reads this row, so it only says which icons and legal pages there are.
    logo = models.CharField(max_length=16, blank=True, help_text="A digest of the icons.")
    legal_pages = models.JSONField(default=list)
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

    @property
    def is_renamed(self) -> bool:
        return self.name != DEFAULT_NAME

    @property
    def legal_links(self) -> list[tuple[str, str]]:
        """The URL name and the title of each legal page that has a text."""
        return [(slug, title) for slug, title in LEGAL_TITLES.items() if slug in self.legal_pages]

    @property
    def palette(self) -> colours.Palette:
        return colours.palette(self.colour) if self.colour else colours.GREEN

    @property
    def look_version(self) -> str:
        """Goes in the addresses of the stylesheet, the icons and the manifest, so that browsers may keep them."""
        return sha256(ascii((self.name, self.palette, self.logo)).encode()).hexdigest()[:12]

    @property
    def mail_sender(self) -> str:
        mailbox, _, domain = parseaddr(settings.DEFAULT_FROM_EMAIL)[1].rpartition("@")
        return str(Address(self.name, mailbox, domain))


class LegalPage(models.Model):
    slug = models.CharField(primary_key=True, max_length=10, choices=LEGAL_TITLES)
    text = models.TextField()

    def __str__(self) -> str:
        return self.slug


class Icon(models.Model):
    """The logo at one size. It is in the database so that every process has it, and every backup."""

    name = models.CharField(primary_key=True, max_length=10)
    png = models.BinaryField()

    def __str__(self) -> str:
        return self.name
