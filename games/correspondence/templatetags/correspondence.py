from datetime import datetime

from django import template
from django.utils import dateformat

from games.correspondence import consent, turns, visits

register = template.Library()

register.simple_tag(turns.wanting, name="turns_wanting")
register.simple_tag(visits.preview, name="table_news")
register.simple_tag(consent.state, name="mail_state")


@register.filter
def utc_minute(moment: datetime) -> str:
    """For a mail, which cannot know its reader's zone."""
    return f"{dateformat.format(moment, 'l j F, H:i')} UTC"
