"""What every response passes through."""

import logging

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from league import outages
from league.services.errors import Refused, Throttled

logger = logging.getLogger(__name__)

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
DISK_FULL = "The site's disk is full, so nothing was saved. Its operator needs to free some space."
DATABASE_DOWN = "The site cannot reach its database just now. Try again in a moment."


class ContentSecurityPolicy(MiddlewareMixin):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response


class ExplainFailures(MiddlewareMixin):
    """Answers a refusal that no view handled, or an outage, with its cause."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, Refused):
            template = f"{error.status if error.status in (403, 429) else 400}.html"
            context = {"detail": error.message, "exception": error.message}
            response = render(request, template, context, status=error.status)
            if isinstance(error, Throttled):
                response["Retry-After"] = error.retry_after
            return response
        if outages.is_outage(error):
            logger.error("%s", outages.explain(error))
            return _outage(request, DISK_FULL if outages.is_disk_full(error) else DATABASE_DOWN)
        return None


def _outage(request: HttpRequest, detail: str) -> HttpResponse:
    """No template here: drawing a page would need the database."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": detail}, status=503)
    return HttpResponse(detail, content_type="text/plain; charset=utf-8", status=503)
