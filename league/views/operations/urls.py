from django.urls import path

from league.views.operations import health, metrics, status

urlpatterns = [
    path("healthz", health.healthz, name="healthz"),
    path("metrics", metrics.metrics, name="metrics"),
    path("console/status/", status.status, name="console-status"),
]
