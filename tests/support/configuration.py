from games.configuration.models import SiteSettings

SETTINGS = "/admin/configuration/sitesettings/"


def configure(**fields):
    SiteSettings.objects.update_or_create(defaults=fields)


def settings_tab(client):
    """Opens the admin's form. Returns a function that sends it with some fields changed, and keeps a refusal."""
    fields = _fields_of(client.get(SETTINGS).context["form"])

    def send(**changes):
        sent = {name: value for name, value in (fields | changes).items() if value not in (False, None)}
        response = client.post(SETTINGS, sent)
        if response.status_code == 400:
            fields.update(_fields_of(response.context["form"]))
        return response

    return send


def save_settings(client, **changes):
    response = settings_tab(client)(**changes)
    assert response.status_code == 302, response.context["form"].errors


def _fields_of(form):
    return {field.name: field.value() for field in form if field.name != "logo"}
