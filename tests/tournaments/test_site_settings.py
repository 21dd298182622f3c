from tests.support.configuration import configure
from tests.support.pages import seen
from tests.support.tournaments import make_tournament


def test_without_public_lists_only_ones_own_tournaments_are_listed_and_links_work(ada, bob):
    tournament = make_tournament(ada, listed=True)
    assert "Friday club" in seen("/tournaments/", bob)
    configure(public_lists=False)
    for path in ("/tournaments/", "/tournaments/?list=coming"):
        assert "Friday club" not in seen(path, bob)
    assert "Friday club" in seen("/tournaments/", ada)
    assert "listed publicly" not in seen(tournament.get_absolute_url(), bob)
    assert "List publicly" not in seen("/tournaments/new/", bob)
