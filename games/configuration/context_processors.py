from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from games.configuration.models import SiteSettings


def site_settings(request: HttpRequest) -> dict[str, object]:
    return {"site_settings": SimpleLazyObject(lambda: SiteSettings.for_request(request))}
