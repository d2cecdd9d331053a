"""New bots and new versions. Nothing here runs or compiles the code: a worker checks it."""

from django.db import transaction
from django.db.models import Max, Sum
from django.db.models.functions import Length

from bots.bundle import ENTRY, Bundle, BundleError, read_upload
from bots.house import HOUSE_BOTS, house_bundle
from games.registry import all_games
from league.live import topics
from league.models import Bot, SiteSettings, StoredBundle, User, Version
from league.services import events, heartbeats, wake
from league.services.bots import check_bot_quota, check_name, make_current, require_owner
from league.services.errors import Refused, TooLarge
from league.services.inputs import clean_line, clean_text, free_slug, storable
from league.services.locks import Lock, hold, locked_bot
from league.services.throttle import Rate

HOUSE_DESCRIPTIONS = {
    "random": "Plays any legal move.",
    "greedy": "Takes the best immediate gain, or else gives up its cheapest card.",
    "search": "Searches ahead, guessing at the hidden cards and at its opponent's habits.",
}


def create_bot(
    *, actor: User, name: str, filename: str, data: bytes, note: str = "", description: str = ""
) -> Version:
    """The new bot's first version."""
    name = clean_line(name, field="name", longest=60, required=True)
    description = clean_text(description, field="description", longest=1000)
    stored = _accept(actor, filename, data)
    with transaction.atomic():
        hold(Lock.CATALOGUE)
        check_name(owner=actor, name=name)
        check_bot_quota(actor)
        slug = free_slug(name, Bot.objects.all(), fallback="bot")
        if slug in HOUSE_BOTS:
            slug = free_slug(f"{slug}-{actor.username}", Bot.objects.all(), fallback="bot")
        bot = Bot.objects.create(owner=actor, name=name, slug=slug, description=description)
        return _queue_version(actor, bot, stored, note)


def add_version(*, actor: User, bot: Bot, filename: str, data: bytes, note: str = "") -> Version:
    require_owner(actor, bot)
    stored = _accept(actor, filename, data)
    with transaction.atomic():
        hold(Lock.CATALOGUE)
        bot = locked_bot(bot.pk)
        if bot.status == Bot.Status.RETIRED:
            raise Refused(f"{bot} is retired. Bring it back before uploading a version.")
        if bot.status == Bot.Status.REJECTED:
            check_bot_quota(actor)
            bot.status = Bot.Status.CHECKING
            bot.save(update_fields=["status"])
        return _queue_version(actor, bot, stored, note)


def pasted(code: str) -> dict[str, str | bytes]:
    """Text as an upload. The byte order mark overrules any encoding that the text declares."""
    return {"filename": ENTRY, "data": code.encode("utf-8-sig")}


@transaction.atomic
def install_house_bots() -> None:
    """Add the house bots, or a new version of one whose code an upgrade changed."""
    hold(Lock.CATALOGUE)
    games = list(all_games())
    for name in HOUSE_BOTS:
        bot, _ = Bot.objects.get_or_create(
            owner=None, slug=name, defaults={"name": name, "description": HOUSE_DESCRIPTIONS[name]}
        )
        bundle = house_bundle(name)
        version = bot.versions.filter(bundle_id=bundle.digest).first()
        version = version or _store_version(bot, _packed(bundle), note="")
        # They play whichever games are installed today.
        version.status, version.games = Version.Status.READY, games
        version.save(update_fields=["status", "games"])
        if bot.current_id != version.pk:
            make_current(locked_bot(bot.pk), version)


def upload_rate() -> Rate:
    return Rate("uploads", SiteSettings.load().uploads_per_hour, 3600)


def stored_bytes(author: User, *, without: str = "") -> int:
    """What the author's uploads take, apart from the one whose digest is `without`."""
    digests = Version.objects.filter(bot__owner=author).values("bundle_id")
    bundles = StoredBundle.objects.filter(digest__in=digests).exclude(digest=without)
    return int(bundles.aggregate(size=Sum(Length("archive"), default=0))["size"])


def _accept(author: User, filename: str, data: bytes) -> StoredBundle:
    heartbeats.require_confinement()
    if not author.is_staff:
        upload_rate().spend(author.pk)
    try:
        return _packed(read_upload(filename, data))
    except BundleError as error:
        refusal = TooLarge if error.too_large else Refused
        raise refusal(storable(str(error)), field="file") from error


def _packed(bundle: Bundle) -> StoredBundle:
    return StoredBundle(digest=bundle.digest, archive=bundle.to_zip())


def _queue_version(author: User, bot: Bot, stored: StoredBundle, note: str) -> Version:
    note = clean_line(note, field="note", longest=200)
    _check_storage_quota(author, stored)
    version = _store_version(bot, stored, note)
    wake.checkers()
    publish_version(version, "version.checking")
    return version


def _check_storage_quota(author: User, stored: StoredBundle) -> None:
    most = SiteSettings.load().storage_mib_per_author
    used = stored_bytes(author, without=stored.digest)
    if not author.is_staff and used + len(stored.archive) > most * 1024 * 1024:
        raise TooLarge(f"An author's uploads can take {most} MiB in all here.", field="file")


def _store_version(bot: Bot, stored: StoredBundle, note: str) -> Version:
    StoredBundle.objects.bulk_create([stored], ignore_conflicts=True)
    latest = bot.versions.aggregate(number=Max("number", default=0))["number"]
    return bot.versions.create(
        number=latest + 1, bundle=stored, note=note, progress="Waiting for a worker"
    )


def publish_version(version: Version, kind: str) -> None:
    events.publish(
        topics.bot(version.bot_id),
        kind,
        passing=True,
        bot=version.bot.slug,
        version=version.number,
        status=version.status,
        progress=version.progress,
    )
