"""Shades of the site's colour that can be read, whatever colour it is.

Contrast depends on luminance alone. So each shade keeps the colour's hue, and is made just so much lighter or darker
that its luminance lies in a band where it stands out from site.css's paper and ink.
"""

from bisect import bisect_left
from colorsys import hls_to_rgb, rgb_to_hls
from functools import lru_cache
from typing import NamedTuple

# Every lightness that a colour of three bytes can have.
STEPS = 510


class Shades(NamedTuple):
    accent: str
    soft: str
    on_accent: str
    header: str
    on_header: str


class Palette(NamedTuple):
    light: Shades
    dark: Shades


# As in site.css.
GREEN = Palette(
    Shades("#14634a", "#dfede3", "#ffffff", "#0f3d2f", "#c6dccf"),
    Shades("#6fcfa6", "#1b352b", "#0b1f17", "#0b261d", "#c6dccf"),
)
DEFAULT = GREEN.light.accent


def luminance(colour: str) -> float:
    """Of `#rrggbb`, as WCAG defines it."""
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in _channels(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@lru_cache(maxsize=4)
def palette(colour: str) -> Palette:
    def shade(least: float, most: float, saturation: float = 1) -> str:
        return _shade(colour, least, most, saturation)

    on_header = shade(0.75, 0.77, 0.4)
    return Palette(
        Shades(shade(0.03, 0.12), shade(0.82, 0.84, 0.6), "#ffffff", shade(0, 0.075), on_header),
        Shades(shade(0.42, 0.6, 0.8), shade(0.025, 0.03, 0.4), shade(0.008, 0.01, 0.5), shade(0, 0.025), on_header),
    )


def _shade(colour: str, least: float, most: float, most_saturation: float) -> str:
    hue, lightness, saturation = rgb_to_hls(*_channels(colour))

    def at(step: int) -> str:
        channels = hls_to_rgb(hue, step / STEPS, min(saturation, most_saturation))
        return "#" + bytes(round(channel * 255) for channel in channels).hex()

    def first_with(wanted: float) -> int:
        return bisect_left(range(STEPS), wanted, key=lambda step: luminance(at(step)))

    return at(max(first_with(least), min(round(lightness * STEPS), first_with(most) - 1)))


def _channels(colour: str) -> list[float]:
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]
