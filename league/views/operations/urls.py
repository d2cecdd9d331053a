from django.urls import path

from league.views.operations import health

urlpatterns = [path("healthz", health.healthz, name="healthz")]
