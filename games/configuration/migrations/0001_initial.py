from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Icon",
            fields=[
                ("name", models.CharField(max_length=10, primary_key=True, serialize=False)),
                ("png", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="LegalPage",
            fields=[
                (
                    "slug",
                    models.CharField(
                        choices=[("terms", "Terms"), ("privacy", "Privacy"), ("imprint", "Imprint")],
                        max_length=10,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="SiteSettings",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(default="cardgames", max_length=40)),
                ("colour", models.CharField(blank=True, max_length=7)),
                ("welcome", models.TextField(blank=True)),
                ("banner", models.CharField(blank=True, max_length=200)),
                ("logo", models.CharField(blank=True, help_text="A digest of the icons.", max_length=16)),
                ("legal_pages", models.JSONField(default=list)),
                ("contact", models.EmailField(blank=True, max_length=254)),
                (
                    "sign_up",
                    models.CharField(
                        choices=[("open", "Open"), ("invitation", "By invitation"), ("closed", "Closed")],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("guests", models.BooleanField(default=True)),
                (
                    "chat",
                    models.CharField(
                        choices=[("free", "Free"), ("phrases", "Ready-made phrases only"), ("off", "Off")],
                        default="free",
                        max_length=10,
                    ),
                ),
                ("uploads", models.BooleanField(default=True)),
                ("public_lists", models.BooleanField(default=True)),
            ],
            options={
                "verbose_name": "site settings",
                "verbose_name_plural": "site settings",
            },
        ),
    ]
