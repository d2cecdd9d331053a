import pytest
from django.test import Client

from tests.league import factories


def _signed_in(user):
    client = Client()
    client.force_login(user)
    return client


@pytest.fixture
def guest(db):
    return Client()


@pytest.fixture
def as_author(author):
    return _signed_in(author)


@pytest.fixture
def as_rival(rival):
    return _signed_in(rival)


@pytest.fixture
def as_admin(admin):
    return _signed_in(admin)


@pytest.fixture
def bot(author):
    return factories.make_bot(author, "Ana")


@pytest.fixture
def other(rival):
    return factories.make_bot(rival, "Beto")
