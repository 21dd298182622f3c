import re


def test_every_file_that_the_page_of_limits_names_is_there(settings):
    root = settings.PACKAGE.parent
    named = re.findall(r"`([\w/]+\.py)`", (root / "docs/limits.md").read_text(encoding="utf-8"))
    assert named
    assert [name for name in named if not (root / name).is_file() and not (root / "games" / name).is_file()] == []
