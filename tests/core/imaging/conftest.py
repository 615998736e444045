"""Every test here also checks that the decoders print nothing."""

import pytest


@pytest.fixture(autouse=True)
def _quiet(capfd, recwarn):
    yield
    assert capfd.readouterr() == ("", "")
    assert [str(w.message) for w in recwarn if w.category is not ResourceWarning] == []
