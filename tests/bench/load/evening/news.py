"""The scripts' rules for which news of a match a page need not fetch again for. Keep them like the scripts."""


def notices_ignore(tab, box, about):
    """As challenges.js does."""
    at = box.attributes.get("data-at")
    is_told_here = at and (about["after"] == at or (about["match"] == at and about["status"] == "ended"))
    return "data-withheld" not in tab.html[box.inner] and (not about["noticed"] or is_told_here)


def result_settles(tab, panel, about):
    """As aftermath.js does, which may take the page to the rematch."""
    here, offer = panel.attributes["data-match"], tab.find(' name="follow"')
    if about["after"] != here or not offer:
        return about["match"] == here
    if about["status"] == "open":
        return offer.attributes.get("value") == about["match"]
    if about["live"]:
        tab.follow(about["url"])
    return about["live"]
