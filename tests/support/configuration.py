from games.configuration.models import SiteSettings


def configure(**fields):
    SiteSettings.objects.update_or_create(defaults=fields)
