import pytest

from games.rules import GAMES

BUDGET = 150_000


def transferred(page):
    """Bytes over the wire, headers included, for the page and for its static files."""
    page.wait_for_selector("#table[data-connection=open]")
    entries = page.evaluate("performance.getEntries().map((entry) => [entry.name, entry.transferSize ?? 0])")
    return sum(size for _, size in entries), sum(size for name, size in entries if "/static/" in name)


@pytest.mark.parametrize("game", GAMES)
def test_a_first_visit_to_a_table_is_light_and_a_second_fetches_no_static_file(site, visit, game):
    site.player("ada")
    path = f"/matches/{site.match('ada', 'easy', game=game)}/"
    page = visit(path, "ada")
    everything, static = transferred(page)
    print(f"{game}: {everything} bytes, of which {static} static")
    assert 0 < static < everything < BUDGET
    page.goto(path)
    assert transferred(page)[1] == 0
