"""`trunfo submit`: uploads a bot, or a new version of it, and waits for the site's verdict."""

from argparse import ArgumentParser, Namespace

import msgspec

from bots.cli import terminal
from bots.cli.finding import Found, find_bot
from bots.cli.site import Bot, Site, Version, add_site_arguments


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("bot", metavar="BOT", help="a Python file, a folder or a zip")
    parser.add_argument("--name", help="the bot's name on the site (default: that of BOT)")
    parser.add_argument("--note", default="", help="what is new in this version")
    add_site_arguments(parser)


def run(arguments: Namespace) -> int:
    site, found = Site(arguments), find_bot(arguments.bot)
    name = (arguments.name or found.name).strip()
    bot, number = _upload(site, found, name, arguments.note)
    page, steps = site.page(bot.url), set()

    def is_checked(version: Version) -> bool:
        step = version.progress if version.status == "checking" else None
        if step and step not in steps and not arguments.json:
            terminal.say(f"{terminal.one_line(step)}...")
        steps.add(step)
        return version.status != "checking"

    if not arguments.json:
        terminal.say(f"Uploaded version {number} of {terminal.one_line(bot.name)}.")
    version = site.wait(f"bots/{bot.slug}/versions/{number}/", Version, is_checked, page)
    is_ready = version.status == "ready"
    if arguments.json:
        about_bot = {"ok": is_ready, "slug": bot.slug, "name": bot.name, "url": page}
        terminal.print_json(about_bot | msgspec.to_builtins(version))
    elif is_ready:
        terminal.say(f"It is ready, and plays {', '.join(version.games)}.\n{page}")
    if not is_ready:
        problem = terminal.located(version.problem or version.status, version.file, version.line)
        terminal.warn(f"The site rejected it. {terminal.one_line(problem)} See {page}")
    return 0 if is_ready else 1


def _upload(site: Site, found: Found, name: str, note: str) -> tuple[Bot, int]:
    if found.path and found.path.is_file():
        file = found.path.name, found.path.read_bytes()
    else:
        file = "bot.zip", found.bundle.to_zip()
    if bot := site.own_bot(name):
        return bot, site.upload(f"bots/{bot.slug}/versions/", Version, {"note": note}, *file).number
    bot = site.upload("bots/", Bot, {"name": name, "note": note}, *file)
    return bot, bot.latest_version.number if bot.latest_version else 1
