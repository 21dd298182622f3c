from importlib import import_module

from django.apps import AppConfig
from django.urls import register_converter
from django.urls.converters import StringConverter


class MatchIdConverter(StringConverter):
    """`<match:match_id>` in a route: what cannot be an ID is a 404 before it reaches the database."""

    regex = "[a-z0-9]{12}"


class MatchesConfig(AppConfig):
    name = "games.matches"

    def ready(self) -> None:
        register_converter(MatchIdConverter, "match")
        import_module("games.matches.older_dumps")
