"""Every test here also checks that the decoders print nothing."""

import select
import socket

import pytest


@pytest.fixture(autouse=True)
def _quiet(capfd, recwarn):
    yield
    assert capfd.readouterr() == ("", "")
    assert [str(w.message) for w in recwarn if w.category is not ResourceWarning] == []


@pytest.fixture
def listener():
    """A loopback port that nothing may connect to. The fixture is its address."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        assert not select.select([server], [], [], 0)[0], "something connected"
