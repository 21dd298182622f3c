"""Templates obey the layers of pyproject.toml, which import-linter checks only for Python's imports."""

import re
import tomllib
from pathlib import Path

import pytest
from django.template import Engine
from django.template.base import Lexer, TokenType

ROOT = Path(__file__).parents[2]
CONTRACTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"]
LAYERS = next(contract["layers"] for contract in CONTRACTS if contract["type"] == "layers")
HEIGHTS = {layer.removeprefix("games."): height for height, layer in enumerate(reversed(LAYERS))}
# A folder belongs to the package of its name, but for these. The rules name their templates, and boards draws them.
HEIGHTS |= {"": HEIGHTS["boards"], "rules": HEIGHTS["boards"], "admin": HEIGHTS["moderation"]}


def height(name):
    """Of a template's name, or of as much of its beginning as is written out."""
    return HEIGHTS[name.split("/")[0] if "/" in name else ""]


def names_above(name, source):
    """What a template includes, extends or loads from a higher layer, or by a name that does not show its layer."""
    libraries = Engine.get_default().libraries
    for token in Lexer(source).tokenize():
        tag, *arguments = token.split_contents() if token.token_type == TokenType.BLOCK else [""]
        if tag in ("include", "extends"):
            written = re.match(r"""["'](\w+/[^"']*|\w+\.\w+)["']""", arguments[0])
            if not written or height(written[1]) > height(name):
                yield arguments[0]
        elif tag == "load":
            for library in arguments[-1:] if "from" in arguments else arguments:
                package = libraries[library].removeprefix("games.").split(".")[0]
                if package in HEIGHTS and HEIGHTS[package] > height(name):
                    yield library


def names_above_in_python(package, source):
    names = re.findall(r"""["'](\w+/[\w/{}.]*\.(?:html|txt))["']""", source)
    return [name for name in names if height(name) > HEIGHTS[package]]


def test_no_template_uses_a_higher_layer():
    folder = ROOT / "templates"
    sources = {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.*")}
    assert "site/table.html" in sources
    assert [(name, above) for name, source in sources.items() for above in names_above(name, source)] == []


def test_no_module_renders_a_template_of_a_higher_layer():
    sources = {path.relative_to(ROOT / "games"): path.read_text() for path in ROOT.glob("games/*/**/*.py")}
    assert Path("site/urls.py") in sources
    found = [(path, name) for path, text in sources.items() for name in names_above_in_python(path.parts[0], text)]
    assert found == []


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("base.html", '{% include "moderation/_notices.html" %}', ['"moderation/_notices.html"']),
        ("chat/a.html", "{% if a %}{% include 'lobby/_name.html' with b=c %}{% endif %}", ["'lobby/_name.html'"]),
        ("accounts/a.html", '{% extends "lobby/page.html" %}', ['"lobby/page.html"']),
        ("live/a.html", '{% include "replays/"|add:game %}', ['"replays/"|add:game']),
        ("rules/dash/a.html", "{% load static cards replays %}", ["replays"]),
        ("live/a.html", "{% load offer from lobby %}", ["lobby"]),
        ("live/a.html", "{% include chosen %}", ["chosen"]),
        ("live/a.html", '{% include "lob"|add:"by/page.html" %}', ['"lob"|add:"by/page.html"']),
        ("lobby/a.html", '{% extends "base.html" %}{% load lobby push %}{% include "chat/_log.html" %}', []),
    ],
)
def test_the_check_finds_each_kind_of_violation(name, source, expected):
    assert list(names_above(name, source)) == expected


def test_the_check_finds_a_violation_in_python():
    source = 'render(request, f"lobby/{name}.html"); render(request, "chat/_log.html"); render(request, "429.html")'
    assert names_above_in_python("live", source) == ["lobby/{name}.html"]


def test_the_frame_needs_nothing_from_above(client, db, settings):
    assert 'class="site-header"' in client.get("/accounts/login/").text
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"DIRS": [ROOT / "templates"]}]
    bare = client.get("/accounts/login/").text
    assert "<h1>Log in</h1>" in bare
    assert 'class="site-header"' not in bare
