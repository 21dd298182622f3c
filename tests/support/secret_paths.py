import re

from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.urls import get_resolver

SECRET = "opensesame"


def secret_paths():
    """One for each route that has a secret in its path, going by the name of its parameter."""
    routes = (route for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns))
    found = [route for route in routes if re.search(r"[<:](secret|token|key|code)>", route)]
    assert len(found) >= 5
    return ["/" + re.sub("<.*?>", SECRET, route) for route in found]
