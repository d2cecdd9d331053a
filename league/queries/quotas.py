"""How much of each quota an author has used."""

from dataclasses import dataclass

from league.models import SiteSettings, User
from league.services import challenges, uploads
from league.services.bots import counted_bots


@dataclass(frozen=True)
class Quota:
    name: str  # its field in the site's settings
    label: str
    used: float
    most: int


def quotas(author: User) -> list[Quota]:
    site = SiteSettings.load()
    uses = {
        "bots_per_author": ("Bots", counted_bots(author)),
        "uploads_per_hour": ("Uploads this hour", uploads.upload_rate().used(author.pk)),
        "storage_mib_per_author": ("Storage in MiB", uploads.stored_bytes(author) / 2**20),
        "challenges_per_day": (
            "Challenges in 24 hours",
            site.challenges_per_day - challenges.challenges_left(author),
        ),
    }
    return [Quota(name, label, used, getattr(site, name)) for name, (label, used) in uses.items()]
