"""The commands that need the site's database."""

import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import Error

from league import outages
from league.management.supervisor import exit_with_supervisor
from league.services.errors import Refused


def run_site_command(arguments: list[str]) -> int:
    """Django's own commands, such as `check` and `shell`, come through here too."""
    exit_with_supervisor()
    os.environ["TRUNFO_ROLE"] = arguments[0]
    try:
        django.setup()
        if arguments[0] != "help" and arguments[0] not in get_commands():
            print(f"There is no command {arguments[0]!r}. See `trunfo --help`.", file=sys.stderr)
            return 2
        execute_from_command_line(["trunfo", *arguments])
    except (ImproperlyConfigured, Refused) as error:
        print(error, file=sys.stderr)
        return 1
    except BrokenPipeError:  # its reader has gone
        return 1
    except (Error, OSError) as error:
        if not outages.is_outage(error):
            raise
        print(outages.explain(error), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
