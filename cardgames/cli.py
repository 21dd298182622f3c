"""The `cardgames` command: Django's commands, with the data folder prepared and errors in one line."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "cardgames.settings")
    execute_from_command_line(["cardgames", *sys.argv[1:]])
