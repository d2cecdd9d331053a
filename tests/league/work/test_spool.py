import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from queue import Empty

from kombu import Connection

from tests.needs import wait_for

TRANSPORT = "league.config.spool:Transport"
WRITER = f"""
import sys, kombu
options = dict(folder=sys.argv[1])
with kombu.Connection(transport={TRANSPORT!r}, transport_options=options) as broker:
    queue = broker.SimpleQueue("work")
    for number in range(1000):
        queue.put([number, "padding" * 2000])
"""


def connect(folder):
    return Connection(transport=TRANSPORT, transport_options={"folder": str(folder)})


def test_fast_readers_get_every_message_whole_and_once(tmp_path):
    def read():
        numbers = []
        with connect(tmp_path) as broker:
            queue = broker.SimpleQueue("work", no_ack=True)
            while writer.poll() is None or queue.qsize():
                try:
                    numbers.append(queue.get_nowait().payload[0])
                except Empty:
                    continue
        return numbers

    with (
        subprocess.Popen([sys.executable, "-c", WRITER, tmp_path]) as writer,
        ThreadPoolExecutor() as pool,
    ):
        one, other = pool.submit(read), pool.submit(read)
        assert sorted(one.result() + other.result()) == list(range(1000))
    assert list((tmp_path / "work").iterdir()) == []


def test_a_message_cut_by_a_power_loss_is_dropped(tmp_path):
    with connect(tmp_path) as broker:
        queue = broker.SimpleQueue("work", no_ack=True)
        queue.put("whole")
        (tmp_path / "work" / "0-cut.json").write_text('{"body": "')
        assert wait_for(queue.get_nowait).payload == "whole"
