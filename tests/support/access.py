from axe_playwright_python.sync_playwright import Axe


def serious_faults(page):
    """What axe finds on the page as it is now, in the light theme and in the dark."""
    found = []
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        faults = Axe().run(page).response["violations"]
        found += [(scheme, f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")]
    return found
