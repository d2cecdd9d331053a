from django.urls import include, path

from league.admin import inspector
from league.views.console import drafting, leagues, matches, people, site

pages = [
    path("", leagues.overview, name="console"),
    path("leagues/new/", drafting.new_league, name="console-league-new"),
    path("leagues/<slug:slug>/", leagues.league_page, name="console-league"),
    path("leagues/<slug:slug>/edit/", drafting.edit_league, name="console-league-edit"),
    path("leagues/<slug:slug>/entrants/", leagues.change_entrant, name="console-entrants"),
    path("matches/", matches.match_list, name="console-matches"),
    path("matches/<int:pk>/", matches.match_page, name="console-match"),
    path("users/", people.users, name="console-users"),
    path("invitations/", people.invitations, name="console-invitations"),
    path("settings/", site.site_settings, name="console-settings"),
    path("audit/", site.audit_log, name="console-audit"),
]

urlpatterns = [path("console/", include(pages)), path("admin/", inspector.urls)]
