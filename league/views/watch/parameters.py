"""Reading a page's query string. A mangled value falls back to the default."""

import re

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from league.models import League


def whole_number(request: HttpRequest, name: str) -> int | None:
    text = request.GET.get(name, "")
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None


def chosen_league(request: HttpRequest) -> League | None:
    slug = request.GET.get("league")
    if not slug:
        return None
    if not slug.isprintable():  # PostgreSQL refuses to look up a NUL
        raise Http404
    return get_object_or_404(League, slug=slug)
