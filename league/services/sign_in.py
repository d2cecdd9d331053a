"""Checking a password, at a rate that is useless for guessing."""

from django.contrib.auth import authenticate

from league.models import User
from league.services.errors import Refused
from league.services.inputs import storable
from league.services.throttle import Rate

WINDOW = 15 * 60
# The tightest limit is on a name and an address together, so that one stranger's guesses do not
# lock the owner out. The loosest leaves room for the typing mistakes of a class at one address.
BY_NAME_AND_ADDRESS = Rate("wrong passwords", 10, WINDOW)
BY_NAME = Rate("wrong passwords for this account", 50, WINDOW)
BY_ADDRESS = Rate("wrong passwords from your address", 500, WINDOW)


def check_password(*, username: str, password: str, address: str) -> User:
    name = User.normalize_username(storable(username))
    tallies = _tallies(name, address)
    # Counted first and given back on success, so that guesses sent at once all count.
    for rate, who in tallies:
        rate.spend(who)
    spelt = User.objects.filter(username__iexact=name).values_list("username", flat=True).first()
    user = authenticate(username=spelt or name, password=storable(password))
    if not isinstance(user, User):
        raise Refused("The name or the password is wrong, or the account is suspended.")
    for rate, who in tallies:
        rate.refund(who)
    return user


def forgive(*, user: User, address: str) -> None:
    """For someone who has proved who they are in another way."""
    for rate, who in _tallies(user.username, address):
        if rate is not BY_ADDRESS:
            rate.forget(who)


def _tallies(username: str, address: str) -> list[tuple[Rate, object]]:
    name = username.upper()
    return [(BY_NAME_AND_ADDRESS, (name, address)), (BY_ADDRESS, address), (BY_NAME, name)]
