from django.test import Client
from django.views.defaults import server_error


def test_a_missing_page_keeps_the_sites_navigation(client, db):
    response = client.get("/matches/1/")
    assert response.status_code == 404
    assert "That card is not in the deck" in response.text
    assert 'href="/leaderboard/"' in response.text


def test_a_stale_form_says_what_to_do(db):
    response = Client(enforce_csrf_checks=True).post("/sign-in/")
    assert response.status_code == 403
    assert "reload the page and send it again" in response.text


def test_the_server_error_page_needs_no_database(rf):
    assert "A misdeal on our side" in server_error(rf.get("/")).text
