"""Line icons on a 24-unit grid: `{% icon "copy" %}`. They are decoration, so name the control itself."""

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()

OUTLINES = {
    "chat": "M4 5h16v11h-9l-4 4v-4H4z",
    "close": "M6 6l12 12M18 6 6 18",
    "copy": "M9 9h11v11H9zM5 15H4V4h11v1",
    "flag": "M5 21V4h14l-3 4.5 3 4.5H5",
    "home": "m3 11 9-8 9 8M5.5 9v11h4.5v-6h4v6h4.5V9",
    "info": "M12 3a9 9 0 1 0 .01 0M12 11v6m0-9.5v.01",
    "more": "M4 12a1 1 0 1 0 2 0 1 1 0 1 0-2 0m7 0a1 1 0 1 0 2 0 1 1 0 1 0-2 0m7 0a1 1 0 1 0 2 0 1 1 0 1 0-2 0",
    "muted": "M3 9v6h4l5 4V5L7 9zM16 9l6 6m0-6-6 6",
    "player": "M12 4a4 4 0 1 0 .01 0M4 21c1-7 15-7 16 0",
    "up": "m6 14 6-6 6 6",
    "sliders": "M3 7h9m6 0h3M15 4a3 3 0 1 0 .01 0M3 17h3m6 0h9M9 14a3 3 0 1 0 .01 0",
    "sound": "M3 9v6h4l5 4V5L7 9zM16 9q2 3 0 6m3-9q4.5 6 0 12",
}


@register.simple_tag
def icon(name: str) -> SafeString:
    return format_html('<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="{}"/></svg>', OUTLINES[name])
