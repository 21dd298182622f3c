"""The lobby of a site that two processes serve."""

import pytest
from playwright.sync_api import expect

from tests.support.lobby import at_one_table, card, row
from tests.support.server import faultless_server
from tests.support.services import Postgres, Redis, cluster_variables


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    with Postgres() as postgres, Redis() as redis:
        shared = cluster_variables(postgres, redis)
        with (
            faultless_server(tmp_path_factory.mktemp("first"), **shared) as first,
            faultless_server(tmp_path_factory.mktemp("second"), **shared) as second,
        ):
            first.twin = second
            yield first


def test_tables_the_count_and_the_queue_are_shared_and_outlast_a_restart(visit, site):
    here, there = visit("/", "ada"), visit(site.twin.url, "bob")
    match_id = site.match("bob")
    # Old enough that only its host's presence keeps it in the list.
    site.run("Match.objects.filter(pk=id).update(created_at='2020-01-01T00:00Z')", id=match_id)
    expect(row(here, match_id)).to_be_visible()
    expect(here.locator("#lobby-online")).to_have_text("2 online")

    site.twin.stop()
    expect(row(here, match_id)).to_have_count(0)
    site.twin.start()
    expect(row(here, match_id)).to_be_visible()

    # Too far apart to be paired on the click, so both processes' rounds go for the same two.
    site.run("occupant('bob').standings.create(game='speed', rating=1900)")
    for page in (there, here):
        card(page, "speed").get_by_role("button", name="Quick pairing").click()
    at_one_table(here, there)
    assert site.run("result = Match.objects.filter(status='running').count()") == 1
