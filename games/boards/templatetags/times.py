from datetime import UTC, date, datetime

from django import template
from django.utils import dateformat
from django.utils.html import format_html

register = template.Library()

# static/js/times.js has the same styles.
FORMATS = {"day": "j M Y", "minute": "j M Y, H:i", "second": "j M Y, H:i:s", "clock": "H:i:s"}


@register.filter
def calendar_day(value: date, pattern: str = FORMATS["day"]) -> str:
    """A day by the site's own count, such as that of a daily deal. It is the same in every zone, unlike a moment."""
    assert not isinstance(value, datetime)
    return dateformat.format(value, pattern)


@register.filter
def moment(value: datetime | None, style: str = "minute") -> str:
    """A time that the browser shows in the reader's own zone. Until it does, the text says that it is UTC."""
    if not value:
        return ""
    utc = value.astimezone(UTC)
    stamp, text = utc.isoformat(timespec="seconds"), dateformat.format(utc, FORMATS[style])
    return format_html('<time datetime="{}" data-style="{}">{} UTC</time>', stamp, style, text)


def duration(ms: int) -> str:
    """As static/js/countdown.js writes a long clock."""
    minutes, seconds = divmod(ms // 1000, 60)
    return f"{minutes}:{seconds:02}" if minutes < 60 else "{}h {:02}m".format(*divmod(minutes, 60))
