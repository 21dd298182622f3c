import signal

from playwright.sync_api import expect


def test_the_table_comes_back_after_a_crash_and_a_move_made_offline_is_dropped(site, visit):
    site.player("ada"), site.player("bob")
    match = site.match("ada", "bob", game="dash")
    ada, bob = (visit(f"/matches/{match}/", name) for name in ("ada", "bob"))
    expect(ada.locator("#table")).to_have_attribute("data-connection", "open")
    expect(bob.locator("#table")).to_have_attribute("data-connection", "open")

    site.stop(signal.SIGKILL)
    expect(ada.locator("#table")).to_have_attribute("data-connection", "lost")
    script = ada.locator("script[src$='/seat.js']")
    assert script.evaluate("async ({src}) => (await import(src)).send({type: 'resign'})") is None
    site.start()

    for page in (ada, bob):
        expect(page.locator("#table")).to_have_attribute("data-connection", "open")
    for page in (ada, bob):
        page.locator("[data-move=ready]").click()
    expect(ada.locator("[data-phase=setup]")).to_be_attached()
    types = [event["type"] for event in site.events(match)]
    assert types == ["seated", "paused", "returned", "returned", "resumed", "ready", "ready", "dealt"]
