import pytest
from asgiref.sync import async_to_sync
from rest_framework.test import APIClient

from league.services.tokens import create_token
from tests.league import factories


class Caller:
    """Calls the API in this process, with a real token. Each call names the status it expects."""

    def __init__(self, user=None):
        self.client = APIClient()
        if user:
            secret = create_token(user=user, name="tests")[1]
            self.client.credentials(HTTP_AUTHORIZATION=f"Token {secret}")

    def request(self, method, path, body=None, **options):
        address = path if path.startswith("http") else f"/api/v1/{path}"
        if method != "get" and "content_type" not in options:
            options.setdefault("format", "json")
        return getattr(self.client, method)(address, body, **options)

    def call(self, method, path, body, status, **options):
        answer = self.request(method, path, body, **options)
        assert answer.status_code == status, answer.content
        return answer.json() if answer.content else None

    def get(self, path, status=200):
        return self.call("get", path, None, status)

    def post(self, path, body=None, status=200, **options):
        return self.call("post", path, body, status, **options)

    def patch(self, path, body, status=200, **options):
        return self.call("patch", path, body, status, **options)

    def delete(self, path, status=204):
        return self.call("delete", path, None, status)

    def rows(self, path, key=None):
        return [row[key] if key else row for row in self.get(path)["results"]]

    def download(self, path):
        answer = self.request("get", path)
        assert answer.status_code == 200

        async def gather():
            return b"".join([chunk async for chunk in answer.streaming_content])

        return answer.headers, async_to_sync(gather)()


@pytest.fixture
def guest(db):
    return Caller()


@pytest.fixture
def as_author(author):
    return Caller(author)


@pytest.fixture
def as_rival(rival):
    return Caller(rival)


@pytest.fixture
def as_admin(admin):
    return Caller(admin)


@pytest.fixture
def bots(author, rival):
    """alpha and gamma are the author's; beta is the rival's."""
    owners = {"alpha": author, "beta": rival, "gamma": author}
    return [factories.make_bot(owner, name) for name, owner in owners.items()]


@pytest.fixture
def running(bots):
    """`winter`, with its six matches still queued."""
    return factories.make_league(bots)


@pytest.fixture
def played(running):
    """The matches of `winter`, which has finished."""
    return factories.play_all()
