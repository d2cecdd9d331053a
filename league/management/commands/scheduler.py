from typing import Any

from league.management.base import SiteCommand
from league.management.startup import require_migrated
from league.work.scheduler import run_scheduler


class Command(SiteCommand):
    help = "Run only the scheduler: it starts due leagues, feeds ladders and requeues lost work."

    def handle(self, *_: str, **__: Any) -> None:
        require_migrated()
        run_scheduler()
