"""Shared fixtures. Every run starts from an empty kernel cache, and draws the same examples."""

import shutil
import tempfile

import pytest
from hypothesis import settings

from ringlab.files import read_coefficients

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_configure(config):
    # Workers inherit the variable, and so share one cache.
    if not hasattr(config, "workerinput"):
        folder, environment = tempfile.mkdtemp(prefix="ringlab-tests-"), pytest.MonkeyPatch()
        environment.setenv("RINGLAB_CACHE", folder)
        config.add_cleanup(environment.undo)
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))


@pytest.fixture
def read(tmp_path):
    """Reads the coefficients of a file with this content."""

    def read(content):
        path = tmp_path / "a.txt"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_coefficients(path)

    return read
