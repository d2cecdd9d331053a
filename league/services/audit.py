"""Admins' powers, and the log of their use. `actor=None` is a command or the scheduler."""

import logging

from league.models import AuditEntry, User
from league.services.errors import Forbidden

logger = logging.getLogger(__name__)


def require_admin(actor: User | None) -> None:
    if actor is not None and not actor.is_staff:
        raise Forbidden("Only an admin can do that.")


def record(actor: User | None, action: str, subject: object, detail: str = "") -> None:
    name = str(subject)[:200]
    AuditEntry.objects.create(actor=actor, action=action, subject=name, detail=detail)
    logger.info("%s: %s %r", actor or "system", action, name)
