import itertools
import re
from pathlib import Path

import pytest

from games.configuration import colours
from tests.support.configuration import save_settings

SITE_CSS = (Path(__file__).parents[2] / "static/css/site.css").read_text()
TOKENS = re.findall(r"--([\w-]+): var\(--light, (#\w{6})\) var\(--dark, (#\w{6})\)", SITE_CSS)
THEMES = [{name: shades[side] for name, *shades in TOKENS} for side in (0, 1)]
BRASS, ON_FELT = (re.search(rf"--{name}: (#\w+)", SITE_CSS)[1] for name in ("brass", "on-felt"))


def contrast(one, other):
    darker, lighter = sorted(map(colours.luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def least_contrast(colour):
    pairs = []
    for shades, theme in zip(colours.palette(colour), THEMES, strict=True):
        grounds = [theme[name] for name in ("paper", "surface", "sunken", "warn-soft", "info-soft", "bad-soft")]
        pairs += [(shades.accent, ground) for ground in (*grounds, shades.soft, shades.on_accent)]
        pairs += [(theme[name], shades.soft) for name in ("ink", "muted", "good", "bad")]
        pairs += [(text, shades.header) for text in (shades.on_header, BRASS, ON_FELT)]
    return min(itertools.starmap(contrast, pairs))


def test_contrast_is_reckoned_as_wcag_does():
    assert (contrast("#000000", "#ffffff"), round(contrast("#767676", "#ffffff"), 2)) == (21, 4.54)


def test_text_can_be_read_whatever_the_colour():
    grid = ["#" + bytes(rgb).hex() for rgb in itertools.product((0, 1, 51, 102, 153, 204, 254, 255), repeat=3)]
    assert [colour for colour in grid if least_contrast(colour) < 4.5] == []


@pytest.mark.parametrize("colour", ["#8b0000", "#1d4e89", "#5b2c83"])
def test_a_colour_that_can_be_read_is_used_as_it_is(colour):
    assert colours.palette(colour).light.accent == colour


def test_the_default_is_the_stylesheets():
    for shades, theme in zip(colours.GREEN, THEMES, strict=True):
        assert (shades.accent, shades.header) == (theme["accent"], theme["felt-deep"])


def test_a_colour_reaches_pages_and_the_manifest_and_can_be_taken_back(boss, client):
    def link(name):
        return re.search(rf'href="(/{name}\?v=\w+)"', client.get("/").text)

    green_manifest = link("manifest.webmanifest")[1]
    assert not link("colour.css")
    save_settings(boss, colour="#8b0000")
    address = link("colour.css")[1]
    sheet, header = client.get(address), colours.palette("#8b0000").light.header
    assert (sheet["Content-Type"], sheet["Cache-Control"]) == ("text/css", "public, max-age=86400")
    assert "--accent: var(--light, #8b0000)" in sheet.text
    assert f'"theme-color" content="{header}"' in client.get("/").text
    assert link("manifest.webmanifest")[1] != green_manifest
    assert client.get("/manifest.webmanifest").json()["theme_color"] == header
    save_settings(boss, default_colour=True)
    assert not link("colour.css")
    assert "max-age=0" in client.get(address)["Cache-Control"]
