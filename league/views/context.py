"""What every template can use."""

from django.http import HttpRequest
from django.utils.functional import SimpleLazyObject

from league.models import SiteSettings


def site(request: HttpRequest) -> dict[str, object]:
    return {"site": SimpleLazyObject(SiteSettings.load)}
