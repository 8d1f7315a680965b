import pytest
from hypothesis import HealthCheck, settings

from gridwarden.bridge.support.logs import start_logging

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture(autouse=True, scope="session")
def _quiet_log():
    start_logging(quiet=True)
