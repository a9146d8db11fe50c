"""Installs the sets of real packages on demand, into a cache that checkouts and test runs share."""

import asyncio
import hashlib
import os
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from uv import find_uv_bin

from .package_sets import SETS, Conda

CACHE = Path(os.environ.get("CUDA_LOCATER_TEST_CACHE") or Path.home() / ".cache" / "cuda-locater-tests")
# A pin does not hold its dependencies, and a new one can break it: NumPy 2.6 breaks TensorFlow 2.22.
LAST_UPLOAD = {"UV_EXCLUDE_NEWER": os.environ.get("UV_EXCLUDE_NEWER", "2026-12-27")}


def uv(*args, **variables):
    options = {"capture_output": True, "text": True, "errors": "replace", "env": os.environ | variables}
    done = subprocess.run([find_uv_bin(), *map(str, args)], **options)
    if done.returncode != 0:
        pytest.fail(f"uv {' '.join(map(str, args))}\n{done.stderr}", pytrace=False)
    return done.stdout


def _install_wheels(wheels, folder):
    options = ["--python", sys.executable, "--python-version", wheels.python, "--target", folder]
    if wheels.platform:
        options += ["--python-platform", wheels.platform]
    if not wheels.resolve:
        options.append("--no-deps")
    uv("pip", "install", *options, *wheels.requirements, **LAST_UPLOAD)


async def _install_conda(conda, folder):
    import rattler  # Slow to import, and most runs find their sets in the cache.

    records = await rattler.solve(
        ["conda-forge"],
        conda.specs,
        platforms=[conda.platform, "noarch"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records,
        folder,
        platform=rattler.Subdir(conda.platform),
        cache_dir=CACHE / "conda-packages",
        execute_link_scripts=False,
        show_progress=False,
    )


def installed(name):
    """The folder that holds a set of `package_sets.SETS`: a site-packages folder or a conda prefix.

    Its files are hard links into the installers' caches, so nothing may write to them. A set that
    cannot be installed fails the test.
    """
    if (sys.platform, platform.machine()) != ("linux", "x86_64"):
        pytest.skip("the sets of real packages are pinned for an x86-64 Linux host")
    if os.environ.get("CUDA_LOCATER_QUICK_TIER") and name != "nvrtc13+cccl":
        pytest.fail(f"the quick tier must stay small, and this test would install {name}")
    packages = SETS[name]
    CACHE.mkdir(parents=True, exist_ok=True)
    folder = CACHE.resolve() / f"{name}-{hashlib.sha256(repr(packages).encode()).hexdigest()[:10]}"
    # A conda prefix cannot be renamed into place, so a mark beside it says that it is whole.
    whole = Path(f"{folder}.whole")
    with FileLock(f"{folder}.lock"):
        if not (whole.exists() and folder.is_dir()):
            whole.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            if isinstance(packages, Conda):
                asyncio.run(_install_conda(packages, folder))
            else:
                _install_wheels(packages, folder)
            whole.touch()
    return folder
