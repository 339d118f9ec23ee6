from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def data():
    """The folder of real data files, which is not part of the repository."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("../shared/data is absent")
    return folder


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch, tmp_path_factory):
    """Tests expect English and 80 plain columns, whatever the developer's own settings."""
    monkeypatch.setenv("LANGUAGE", "en")
    monkeypatch.setenv("NNSTEP_RECORDS", str(tmp_path_factory.getbasetemp() / "records"))
    for name in ("COLUMNS", "FORCE_COLOR", "NNSTEP_ASCII"):
        monkeypatch.delenv(name, raising=False)
