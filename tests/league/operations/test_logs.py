import io
import logging

import pytest

from league.config.logs import LineFormatter, NoRepeats


@pytest.fixture
def log():
    handler = logging.StreamHandler(io.StringIO())
    handler.setFormatter(LineFormatter("%(levelname)s %(message)s"))
    handler.addFilter(NoRepeats())
    logger = logging.Logger("alone")
    logger.addHandler(handler)
    logger.text = handler.stream.getvalue
    return logger


def test_users_text_cannot_forge_a_line_or_steer_a_terminal(log):
    log.info("Bot %s", "caída\nERROR forged\x1b[2J\u202e")
    assert log.text() == "INFO Bot caída\\nERROR forged\\x1b[2J\\u202e\n"


def test_a_traceback_is_indented_and_escaped(log):
    log.error("Failed", exc_info=ValueError("one\nERROR two\x07"))
    assert log.text() == "ERROR Failed\n    ValueError: one\n    ERROR two\\x07\n"


@pytest.mark.parametrize(
    "message",
    [
        "Internal Server Error: /link/{}/",
        "Internal Server Error: /play/{}/",
        "Internal Server Error: /api/v1/rooms/{}/moves/",
        "Internal Server Error: /reset/MQ/{}/",
        "Cannot reach redis://:{}@broker:6379/0",
    ],
)
def test_keys_and_passwords_are_masked(log, message):
    log.error(message.format("Zm9vYmFy-YmF6_cXV4MTIz"))
    assert "Zm9v" not in log.text()
    assert "***" in log.text()


def test_a_complaint_is_not_repeated_but_an_action_is(log):
    for _ in range(3):
        log.error("down")
        log.info("paused")
    assert (log.text().count("down"), log.text().count("paused")) == (1, 3)
