from typing import Any

from league.management.base import SiteCommand
from league.management.startup import running_role
from league.work.scheduler import run_scheduler


class Command(SiteCommand):
    help = "Run only the scheduler: it starts due leagues, feeds ladders and requeues lost work."

    def handle(self, *_: str, **__: Any) -> None:
        with running_role():
            run_scheduler()
