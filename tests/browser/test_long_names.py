import pytest

LONGEST = ("Bartholomew_Featherz", "Maximiliana_Wolfgang")
PLAY = "from tests.support.matches import played_match; played_match(*map(occupant, names))"
CUT = "(names) => names.filter((name) => name.scrollWidth > name.clientWidth).map((name) => name.textContent)"


@pytest.mark.parametrize(
    ("size", "where"), [("phone", ".replay-list bdi"), ("laptop", ".replay-list bdi, .header-name")]
)
def test_the_longest_names_are_whole_in_the_archive_and_the_header(site, visit, size, where):
    site.player(LONGEST[0]), site.player(LONGEST[1])
    site.run(PLAY, names=LONGEST)
    page = visit("/replays/", LONGEST[0], size)
    names = page.locator(where)
    assert set(names.all_text_contents()) == set(LONGEST)
    assert names.evaluate_all(CUT) == []
    row = page.locator(".replay-list").bounding_box()
    for box in (name.bounding_box() for name in page.locator(".replay-list bdi").all()):
        assert box["x"] + box["width"] <= row["x"] + row["width"] + 1
