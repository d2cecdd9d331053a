"""The site's own settings."""

from typing import TypedDict, Unpack

from django.db import transaction

from league.models import League, SiteSettings, User
from league.services import audit
from league.services.errors import Refused
from league.services.inputs import check_range, clean_line

QUOTAS = ("bots_per_author", "uploads_per_hour", "storage_mib_per_author", "challenges_per_day")


class Changes(TypedDict, total=False):
    name: str
    sign_up: str
    featured: League | None
    bots_per_author: int
    uploads_per_hour: int
    storage_mib_per_author: int
    challenges_per_day: int


@transaction.atomic
def update_site(*, actor: User | None, **changes: Unpack[Changes]) -> SiteSettings:
    audit.require_admin(actor)
    site = SiteSettings.load()
    changed = {field: value for field, value in changes.items() if getattr(site, field) != value}
    for field, value in changed.items():
        setattr(site, field, value)
    site.name = clean_line(site.name, field="name", longest=60, required=True)
    if site.sign_up not in SiteSettings.SignUp.values:
        raise Refused("Sign-up must be open, invitation or closed.", field="sign_up")
    if site.featured and site.featured.started_at is None:
        raise Refused("Only a league that has started can be featured.", field="featured")
    for quota in QUOTAS:
        check_range(getattr(site, quota), field=quota, least=0, most=1_000_000)
    site.save()
    if changed:
        detail = ", ".join(f"{field} = {value}" for field, value in changed.items())
        audit.record(actor, "change settings", site, detail)
    return site
