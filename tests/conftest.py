import gc

import pytest
from hypothesis import HealthCheck, settings

from gridwarden.bridge.support.logs import start_logging
from tests import reuse

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
reuse.install()
# By default the collector takes a tenth of the time, in walking modules and packs that stay.
gc.set_threshold(50_000)


def pytest_collection_finish():
    gc.collect()
    gc.freeze()


@pytest.fixture(autouse=True)
def _english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture(autouse=True, scope="session")
def _quiet_log():
    start_logging(quiet=True)
