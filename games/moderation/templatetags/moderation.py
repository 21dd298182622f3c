from typing import Any

from django import template
from django.contrib.admin.utils import quote
from django.db.models import Model
from django.urls import reverse
from django.utils.html import format_html

from games.accounts.models import Player
from games.moderation import notices

register = template.Library()

register.inclusion_tag("moderation/notices.html", name="moderation_notices")(notices.context)


@register.filter
def admin_page(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[quote(row.pk)])


@register.filter
def admin_link(row: Any) -> str:
    if not row:
        return "–"
    words = row.name if isinstance(row, Player) else row
    return format_html('<a href="{}"><bdi>{}</bdi></a>', admin_page(row), words)
