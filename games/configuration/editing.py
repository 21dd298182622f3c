"""The settings as one set of values by name, though they are kept in three tables."""

from typing import Any, TypeAlias

from games.configuration.logos import Logo
from games.configuration.models import LEGAL_TITLES, Icon, LegalPage, SiteSettings

Values: TypeAlias = dict[str, Any]

COLUMNS = ("name", "colour", "logo", "welcome", "contact", "banner")
SWITCHES = ("sign_up", "guests", "chat", "uploads", "public_lists")


def read(site: SiteSettings) -> Values:
    texts = dict.fromkeys(LEGAL_TITLES, "") | dict(LegalPage.objects.values_list("slug", "text"))
    return {name: getattr(site, name) for name in COLUMNS + SWITCHES} | texts


def lock() -> SiteSettings:
    return SiteSettings.objects.select_for_update().get_or_create(pk=1)[0]


def write(site: SiteSettings, changed: Values, logo: Logo | None) -> None:
    """Call in the transaction that locked `site`."""
    for name, value in changed.items():
        if name not in LEGAL_TITLES:
            setattr(site, name, value)
        elif value:
            LegalPage(name, value).save()
        else:
            LegalPage.objects.filter(slug=name).delete()
    if "logo" in changed:
        Icon.objects.all().delete()
        Icon.objects.bulk_create(Icon(name, png) for name, png in (logo.icons if logo else {}).items())
    site.legal_pages = list(LegalPage.objects.values_list("slug", flat=True))
    site.save()
