"""The Celery app. Its messages only wake workers, so it stores no results and needs no retries."""

from celery import Celery
from django.conf import settings

# Long matches have workers of their own, so that people never wait behind them.
MATCH_QUEUE = "matches"
TABLE_QUEUE = "tables"

# Celery's Django fix-up would put the working directory on sys.path.
app = Celery("trunfo", fixups=[], include=["league.tasks"])
app.conf.update(
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    task_default_queue=MATCH_QUEUE,
    task_ignore_result=True,
    # It concerns only late acknowledgement, which no task uses. Left unset, Celery warns.
    worker_cancel_long_running_tasks_on_connection_loss=True,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    worker_prefetch_multiplier=1,
    worker_redirect_stdouts=False,
    worker_timer_precision=0.05,  # an exhibition's pace is a task's countdown
)
if settings.REDIS_URL:
    app.conf.broker_url = settings.REDIS_URL
    # A request that finds the broker down must not wait for it.
    app.conf.broker_transport_options = {
        "max_retries": 0,
        "socket_connect_timeout": 1,
        "socket_timeout": 5,
    }
else:
    app.conf.broker_url = "filesystem://localhost"  # kombu warns of an address with no host
    app.conf.broker_transport = "league.config.spool:Transport"
    app.conf.broker_transport_options = {
        "folder": str(settings.DATA_DIR / "queue"),
        "polling_interval": 0.05,
    }
