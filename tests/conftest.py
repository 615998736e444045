"""Fixtures that every test may use."""

import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import settings

from harness import Home, PatientClient
from huemap_core import warming

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as a failure")


def pytest_configure():
    """Compile the kernels once. Else each early daemon would, and start a worker for it."""
    if not warming.is_compiled():
        warming.warm_searches(prefiltered=True)
        warming.warm_the_rest()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def photo_sets():
    """The folder of public photo sets that `docs/figures.md` describes."""
    beside_checkout = Path(__file__).parents[2] / "shared" / "data"
    folder = Path(os.environ.get("HUEMAP_TEST_DATA", beside_checkout))
    if not (folder / "formats").is_dir():
        pytest.skip("the public photo sets are absent: point HUEMAP_TEST_DATA at them")
    return folder


@contextmanager
def _home_in(folder):
    home = Home(folder.resolve())
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HUEMAP_HOME", home.environment["HUEMAP_HOME"])
        yield home
    home.close()
    if home.places.log.exists():
        assert "Traceback" not in home.places.log.read_text(), home.places.log.read_text()


@pytest.fixture
def home(tmp_path):
    """A scratch home with an empty `photos` folder. Its daemon must log no traceback."""
    with _home_in(tmp_path) as home:
        yield home


@pytest.fixture(scope="module")
def shared_home(tmp_path_factory):
    """The same, for a module whose tests only read one library."""
    with _home_in(tmp_path_factory.mktemp("shared")) as home:
        yield home


@pytest.fixture
def client(home):
    with PatientClient() as client:
        yield client
