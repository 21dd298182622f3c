import sqlite3
from contextlib import closing


def contents(file):
    """Every table and row of a SQLite file."""
    with closing(sqlite3.connect(file)) as database:
        return list(database.iterdump())
