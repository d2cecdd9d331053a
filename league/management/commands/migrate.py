from typing import Any

from django.core.management.commands import migrate

from league import schema
from league.management.startup import turn_to_migrate


class Command(migrate.Command):
    help = "Create or upgrade the database."

    def handle(self, *arguments: str, **options: Any) -> None:
        with turn_to_migrate():
            schema.refuse_newer_database()
            super().handle(*arguments, **options)
