"""The two parts of the admin's front page that show how the site is doing."""

from typing import Any

from django import template
from django.conf import settings
from django.db import connection
from django.utils import timezone

from games.live import registry
from games.monitoring import days, figures
from games.monitoring.plots import plot
from games.push import cluster

register = template.Library()


@register.inclusion_tag("monitoring/now.html")
def figures_now() -> dict[str, Any]:
    tables = registry.current.get()
    return {
        "as_of": timezone.now(),
        "running": figures.running(),
        "online": figures.people_online(),
        "delay": tables.delays.recent(),
        "stores_moves": tables.store.healthy,
        "follow_ups": figures.follow_ups(),
        "reviews": figures.reviews(),
        "backup": figures.last_backup(),
        "backup_file": settings.LAST_BACKUP_FILE,
        "on_postgresql": connection.vendor == "postgresql",
        "one_of_several": cluster.is_shared(),
        "version": settings.VERSION,
    }


@register.inclusion_tag("monitoring/days.html")
def figures_by_day() -> dict[str, Any]:
    latest = days.latest()
    return {
        "days": latest,
        "players": plot([(day.date, day.players) for day in latest]),
        "matches": plot([(day.date, day.matches) for day in latest]),
    }


@register.filter
def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.{1 if seconds < 0.01 else 0}f}\N{NO-BREAK SPACE}ms"
