"""Where the command starts. Each worker of the process pool imports the main script again, and must not get Django."""


def main() -> None:
    from cardgames import cli

    cli.main()
