from collections.abc import Iterable

from django import template

from league.models.leagues import game_title

register = template.Library()


@register.filter
def game_titles(names: Iterable[str]) -> list[str]:
    return [game_title(name) for name in names]
