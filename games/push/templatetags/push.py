from django import template
from django.http import HttpRequest
from django.utils.html import format_html

from games.push.pages import signer

register = template.Library()


@register.simple_tag
def drawn_at(request: HttpRequest) -> str:
    return str(request.META.get("push.mark", ""))


@register.simple_tag
def follow(*pieces: object) -> str:
    """An attribute that makes this page follow a topic: `<div {% follow "chat" match.id %}>` follows `chat:ID`."""
    return format_html('data-follow="{}"', signer.sign(":".join(map(str, pieces))))
