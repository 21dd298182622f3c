"""A page whose requests find the server's queue full."""

from playwright.sync_api import expect


def test_a_fragment_that_is_turned_away_asks_again(visit):
    page = visit("/healthz", "ada")
    # With no socket, nothing else has the fragment fetched.
    page.add_init_script("WebSocket = class extends EventTarget { send() {} close() {} }")
    page.goto("/")
    answers = [{"body": "Caught up"}, {"status": 503, "headers": {"Retry-After": "0.1"}, "body": "Too busy"}]
    page.route("**/lobby/own/*", lambda route: route.fulfill(**answers.pop() if answers[1:] else answers[0]))
    page.evaluate("htmx.trigger(document.body, 'pushed:tables')")
    expect(page.locator("#own-matches")).to_have_text("Caught up")
