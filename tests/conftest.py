import signal
from uuid import uuid4

import pytest
from hypothesis import HealthCheck, settings

from syscomb.combiner.decoder import Decoder
from syscomb.core.profile import Profile

pytest_plugins = ["support.project_fixtures", "support.service_fixtures"]

# A run started in the background ignores Ctrl-C, and so would the commands that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_cache_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "caches" / uuid4().hex))


def pytest_sessionstart(session):
    """Compile the kernels once, before parallel test workers and the processes that they start all try to."""
    if not hasattr(session.config, "workerinput"):
        Decoder(Profile()).warm_up()
