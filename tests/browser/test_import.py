"""Downloading one's matches, and importing them again."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.replay_pages import control, import_file
from tests.support.bots import fetch


def test_a_download_of_many_matches_uploads_again(visit, site):
    site.player("cy")
    site.run("for _ in range(27): play(make_match(occupant('cy'), 'easy', 'dash'), levels=('easy', 'easy'))")
    page = visit("/replays/", "cy")
    with page.expect_download() as download:
        control(page, "Download all of yours").click()
    control(page, "Import a record").click()
    page.get_by_label("File").set_input_files(download.value.path())
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Imported 27 matches")).to_be_visible()


@pytest.fixture(scope="module")
def large_export(site):
    """Over two parts' worth of real matches, as the site exports them."""
    login, _ = site.player("dee"), site.player("eli")
    site.run("for _ in range(9): play(make_match(occupant('dee'), occupant('eli'), 'dash'), levels=('easy', 'easy'))")
    records = list(map(json.loads, fetch(f"{site.url}/replays/mine.jsonl", login=login)[1].splitlines()))
    # Padded, since playing hundreds would be slow. Readers pass over fields that they do not know.
    return [record | {"note": "é" * 120_000} for record in records]


def one_a_line(records):
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


def expect_report(page, text):
    expect(page.locator("#parts")).to_contain_text(text, use_inner_text=True)


def test_a_large_file_goes_in_parts_and_carries_on_after_a_limit_or_a_lost_answer(visit, large_export):
    page, sent = visit("/replays/import/", "flo"), []

    def trouble(route):
        sent.append(route.request.method)
        if sent == ["POST"] * 2:
            return route.fulfill(status=429)
        return route.abort() if route.request.method == "POST" and sent.count("POST") == 4 else route.continue_()

    page.route("**/replays/import/", trouble)
    import_file(page, one_a_line(large_export).encode())
    expect_report(page, "press Import later to go on. Matches imported: 4.")
    page.get_by_role("button", name="Import").click()
    expect_report(page, "Press Import to go on. Matches imported: 8.")
    page.get_by_role("button", name="Import").click()
    expect_report(page, "The whole file is imported. Matches imported: 9.")
    expect(page.locator("#imports li")).to_have_count(9)

    for data in (
        one_a_line(large_export).replace("\n", "\r\n").encode("utf-16"),
        json.dumps({"account": {}, "matches": large_export}, ensure_ascii=False).encode("utf-8-sig"),
    ):
        page.reload()
        import_file(page, data)
        expect_report(page, "The whole file is imported. Imported before, and not stored again: 9.")

    control(page, "Remove all").click()
    page.get_by_role("button", name="Remove them all").dblclick()
    expect(page.get_by_text("All your imports are removed.").first).to_be_visible()
    expect(page.locator("#imports")).to_be_hidden()


def test_a_large_file_that_is_faulty_says_where(visit, large_export):
    page = visit("/replays/import/", "gil")
    import_file(page, one_a_line([*large_export[:5], large_export[5] | {"version": 2}]).encode())
    expect_report(page, "Record 6 is unsupported: record version 2")
    expect_report(page, "Matches imported: 4.")
    import_file(page, b"\x89PNG" * 300_000)
    expect_report(page, "Nothing was imported.")
