"""What a chat app or a social site shows for a pasted link."""

from typing import Any

from django import template
from django.conf import settings
from django.templatetags.static import static
from django.utils.encoding import escape_uri_path
from django.utils.safestring import SafeString, mark_safe

from games.configuration.models import SiteSettings
from games.engine.game import AnyGame

register = template.Library()


@register.simple_block_tag
def line(content: SafeString) -> SafeString:
    """`{% line as title %}...{% endline %}` keeps what is between the tags, on one line."""
    return mark_safe(" ".join(content.split()))


@register.inclusion_tag("boards/_preview.html", takes_context=True)
def preview(
    context: template.Context, title: str = "", description: str = "", game: AnyGame | None = None, query: object = ""
) -> dict[str, Any]:
    """The site's own for whatever is left out. A picture is the same for every match, so it gives nothing away."""
    request = context["request"]
    site = settings.SITE_URL or f"{request.scheme}://{request.get_host()}"
    return {
        "site_name": SiteSettings.for_request(request).name,
        "title": title,
        "description": description,
        "url": f"{site}{escape_uri_path(request.path)}{query}",
        "picture": site + static(f"img/preview-{game.name if game else 'site'}.png"),
    }
