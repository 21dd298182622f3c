from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def migrate(*targets):
    """To those (app, migration) pairs, or with none to the newest. Returns the models as they then are."""
    executor = MigrationExecutor(connection)
    return executor.migrate(list(targets) or executor.loader.graph.leaf_nodes()).apps
