import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.http import Http404

from league.views.watch.crowd import shared_by_viewers
from tests.needs import wait_for

VIEWERS = 20


def test_a_crowd_shares_a_drawing_that_began_after_it_asked(rf):
    drawings, arrived, release = [], [], threading.Event()

    @shared_by_viewers
    def view(request):
        drawings.append(request)
        release.wait(60)
        return str(len(drawings))

    def visit():
        request = rf.get("/crowd/")
        request.get_full_path = lambda: arrived.append(request) or "/crowd/"
        return view(request).content

    with ThreadPoolExecutor(VIEWERS + 1) as pool:
        first = pool.submit(visit)
        wait_for(lambda: drawings, "the first drawing to begin")
        crowd = [pool.submit(visit) for _ in range(VIEWERS)]
        wait_for(lambda: len(arrived) > VIEWERS, "the crowd to ask")
        release.set()
    assert first.result() == b"1"
    assert {viewer.result() for viewer in crowd} == {b"2"}


def test_a_failed_drawing_does_not_hold_up_the_next(rf):
    outcomes = [None, "drawn"]

    @shared_by_viewers
    def view(request):
        if html := outcomes.pop(0):
            return html
        raise Http404

    with pytest.raises(Http404):
        view(rf.get("/failing/"))
    assert view(rf.get("/failing/")).content == b"drawn"
