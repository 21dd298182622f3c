from django.conf import settings
from django.http import HttpRequest


def public_link(request: HttpRequest, path: str) -> str:
    """For passing on, so by the site's public address if it has one."""
    return settings.SITE_URL + path if settings.SITE_URL else request.build_absolute_uri(path)
