import importlib.util
import os
import shutil
import signal
import tempfile

import pytest

MEMORY = "/dev/shm"

# A run in the background ignores Ctrl-C, and so would the programs that the tests stop with it.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_configure():
    """Puts the fake installations in memory: on a virtual disk, removing them takes longer than the tests."""
    if "TMPDIR" in os.environ or not os.access(MEMORY, os.W_OK):
        return
    if shutil.disk_usage(MEMORY).free > 4e9 and not os.statvfs(MEMORY).f_flag & os.ST_NOEXEC:
        # `tmp_path` stays on the disk, for hard links to the real packages.
        os.environ.setdefault("PYTEST_DEBUG_TEMPROOT", tempfile.gettempdir())
        os.environ["TMPDIR"] = tempfile.tempdir = MEMORY


def pytest_report_header():
    return f"testing {importlib.util.find_spec('cuda_pathfinder').origin}"


@pytest.fixture(autouse=True)
def outside_the_checkout(monkeypatch, tmp_path_factory):
    """From the checkout, a child's `python -m` or `-c` would import the sources, which have no extension."""
    monkeypatch.chdir(tmp_path_factory.getbasetemp())
