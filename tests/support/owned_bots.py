"""Bots that players have made."""

import re

from games.api import bots
from tests.support.pages import browser_of

PAGE = "/accounts/bots/"


def own_bot(owner, name):
    bot, bot.key = bots.make(owner, name, "")
    return bot


def form_on(client, path, **typed):
    """What the page's form would send."""
    page = client.get(path).text.split("<main")[1]
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="(\w*)"', page)) | typed


def token_in(response):
    return next(iter(re.findall(r"cgb_[\w-]+", response.text)), None)


def make_on_the_page(owner, name):
    client = browser_of(owner)
    return client.post(PAGE, form_on(client, PAGE, name=name), follow=True)


def delete_on_the_page(owner, bot):
    return browser_of(owner).post(f"{PAGE}{bot.pk}/delete/", follow=True)
