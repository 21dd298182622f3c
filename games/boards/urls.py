from django.urls import path

from games.boards import look, views
from games.configuration.models import LEGAL_TITLES

urlpatterns = [
    path("rules/", views.first_rules, name="first_rules"),
    path("rules/<slug:game>/", views.rules, name="rules"),
    path("manifest.webmanifest", look.manifest, name="manifest"),
    path("colour.css", look.stylesheet, name="site_colour"),
    path("logo/<slug:size>.png", look.icon, name="site_icon"),
    *(path(f"{slug}/", views.legal, {"slug": slug}, name=slug) for slug in LEGAL_TITLES),
]
