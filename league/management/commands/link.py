from django.conf import settings

from league.management.commands import token
from league.models import User
from league.services import tokens


class Command(token.Command):
    help = "Print a one-time sign-in link for a user, who is created if missing."

    def secret_for(self, user: User) -> str:
        address = settings.SITE_URL or "http://127.0.0.1:8000"
        return address + tokens.create_sign_in_link(user=user)
