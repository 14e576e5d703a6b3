"""Shared fixtures. Every run starts from an empty kernel cache, and draws the same examples."""

import shutil
import tempfile

import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


def pytest_configure(config):
    # Workers inherit the variable, and so share one cache.
    if not hasattr(config, "workerinput"):
        folder, environment = tempfile.mkdtemp(prefix="ringlab-tests-"), pytest.MonkeyPatch()
        environment.setenv("RINGLAB_CACHE", folder)
        config.add_cleanup(environment.undo)
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
