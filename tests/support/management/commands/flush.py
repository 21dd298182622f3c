"""Django calls `flush` after each test with real transactions. Its own takes longer than most of those tests."""

from functools import cache

from django.core.management.commands import flush
from django.db import connection, transaction


def _tables():
    return map(connection.ops.quote_name, connection.introspection.django_table_names(only_existing=True))


@cache
def _left_by_djangos_flush():
    """The statements that put back the content types, permissions and groups, with their rows."""
    flush.Command().handle(database=connection.alias, verbosity=0, interactive=False, reset_sequences=False)
    inserts = []
    with connection.cursor() as cursor:
        for table in _tables():
            cursor.execute(f"SELECT * FROM {table}")
            columns = [connection.ops.quote_name(column[0]) for column in cursor.description]
            if rows := cursor.fetchall():
                places = ", ".join(["%s"] * len(columns))
                inserts.append((f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places})", rows))
    return inserts


class Command(flush.Command):
    def handle(self, **options):
        inserts = _left_by_djangos_flush()
        with transaction.atomic(), connection.cursor() as cursor:
            for table in _tables():
                cursor.execute(f"DELETE FROM {table}")
            for statement, rows in inserts:
                cursor.executemany(statement, rows)
