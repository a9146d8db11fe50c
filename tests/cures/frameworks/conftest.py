"""Environments of real frameworks. uv makes each from hard links into its cache, so they share the disk."""

import shutil
import tempfile

import pytest
from support import installed
from support.packages import CACHE
from support.trees import place
from support.venvs import Venv


def copy_byte_code(source, target):
    """It takes longer to compile PyTorch than to install it. Python checks each file against its source."""
    for folder in source.rglob("__pycache__"):
        copy = target / folder.relative_to(source)
        if copy.parent.is_dir() and not copy.exists():
            shutil.copytree(folder, copy)


@pytest.fixture(scope="session")
def new_venv():
    python = installed("python-3.12") / "bin/python"
    made = []
    # Beside the cache, since a hard link cannot leave its file system.
    with tempfile.TemporaryDirectory(dir=CACHE.resolve(), prefix="venvs-") as folder:

        def make(*requirements, **options):
            venv = Venv(tempfile.mkdtemp(dir=folder), *requirements, python=python, **options)
            venv.hide_the_machines_toolkit()
            venv.env["CC"] = "cc"  # Its PATH is empty, and Triton needs a C compiler.
            if made:
                copy_byte_code(made[-1].site, venv.site)
            made.append(venv)
            return venv

        yield make


@pytest.fixture(scope="session")
def shared_venv(new_venv):
    """For tests that change nothing in it. A framework's first import is slow."""
    made = {}

    def venv(*requirements):
        if requirements not in made:
            made[requirements] = new_venv(*requirements)
        return made[requirements]

    return venv


@pytest.fixture(scope="session")
def real_driver(tmp_path_factory):
    """Gives a folder with NVIDIA's libcuda of a branch, as a host would have it."""

    def folder(branch, name="libcuda.so.1"):
        made = tmp_path_factory.mktemp("driver")
        place(next(installed(f"driver-{branch}").rglob("libcuda.so.1")).resolve(), made / name)
        return made

    return folder
