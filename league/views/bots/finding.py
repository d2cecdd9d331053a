from django.shortcuts import get_object_or_404

from league.models import Bot, User, Version
from league.queries.bots import catalogue
from league.services.bots import require_owner


def any_bot(slug: str) -> Bot:
    return get_object_or_404(catalogue(), slug=slug)


def own_bot(user: User, slug: str) -> Bot:
    bot = any_bot(slug)
    require_owner(user, bot)
    return bot


def own_version(user: User, slug: str, number: int) -> Version:
    return get_object_or_404(own_bot(user, slug).versions, number=number)
