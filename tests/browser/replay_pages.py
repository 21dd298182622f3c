"""Using the replay and import pages."""


def control(page, name):
    return page.locator("main").get_by_role("link", name=name, exact=True)


def import_file(page, data):
    page.get_by_label("File").set_input_files({"name": "mine.jsonl", "mimeType": "text/plain", "buffer": data})
    page.get_by_role("button", name="Import").click()
