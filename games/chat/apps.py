from django.apps import AppConfig


class ChatConfig(AppConfig):
    name = "games.chat"

    def ready(self) -> None:
        from games.chat import personal_data, talk  # noqa: F401
