import os
import shutil
import subprocess

import platform_sets  # noqa: F401  It adds this suite's sets.
import pytest
from builds import Target, build_for_windows, build_wheel, linux_python, unpack
from support import installed, require

# test_wine.py runs these, with a Windows Python.
collect_ignore = ["on_windows"]

# Debian's Wine has no preloader to reserve Windows' fixed addresses. Placed at random, the heap can
# land on one, and then a process fails to start.
WINE = ["setarch", "--addr-no-randomize", "wine"]


@pytest.fixture(scope="session")
def abi3_wheel(tmp_path_factory):
    """Newer headers have macros that would break it on 3.10, whatever Py_LIMITED_API says."""
    return build_wheel("3.10", tmp_path_factory.mktemp("abi3"))


@pytest.fixture(scope="session")
def on_python(abi3_wheel, tmp_path_factory):
    """Gives the Target for a version of Python on this machine, such as "3.12" or "3.14t"."""
    packages = {}

    def target(version):
        abi = version if version.endswith("t") else "abi3"
        if abi not in packages:
            wheel = abi3_wheel if abi == "abi3" else build_wheel(version, tmp_path_factory.mktemp("wheel"))
            packages[abi] = unpack(wheel, tmp_path_factory.mktemp("package"))
        return Target([linux_python(version)], packages[abi])

    return target


@pytest.fixture(scope="session")
def arm_wheel(tmp_path_factory):
    return build_wheel("3.10", tmp_path_factory.mktemp("abi3"), "aarch64")


@pytest.fixture(scope="session")
def qemu():
    require(shutil.which("qemu-aarch64-static"), "qemu-user-static")
    return shutil.which("qemu-aarch64-static")


@pytest.fixture(scope="session")
def arm(qemu, arm_wheel, tmp_path_factory):
    python = [qemu, "-L", "/usr/aarch64-linux-gnu", installed("arm-3.12") / "bin/python3.12"]
    return Target(python, unpack(arm_wheel, tmp_path_factory.mktemp("arm")))


@pytest.fixture(scope="session")
def wine(tmp_path_factory):
    """The variables of a new Wine prefix that is kept running. Nothing else uses its server."""
    require(shutil.which("wine") and shutil.which("wineserver"), "wine")
    prefix = tmp_path_factory.mktemp("wine")
    env = {
        "PATH": os.environ["PATH"],
        "LC_ALL": "C.UTF-8",  # Wine spells file names on the disk in the locale's encoding.
        "WINEPREFIX": str(prefix),
        "WINEARCH": "win64",
        "WINEDEBUG": "-all",
        # No prompts for Mono or Gecko, no debugger or desktop menus, no WMI, in which `platform` aborts,
        # and no mount manager, which every look at a file would wait for.
        "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe,wbemprox,mountmgr.sys=",
    }

    def start(*command, check=True):
        # Not pipes: Wine's services would inherit them, and keep them open.
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        subprocess.run(command, env=env, check=check, timeout=180, **streams)

    try:
        start("wineserver", "--persistent=300")
        start(*WINE, "winecfg", "-v", "win10")
        yield env | {"CUDA_PATHFINDER_SYSROOT": None, "TMPDIR": None}
    finally:
        start("wineserver", "--kill", check=False)
        start("wineserver", "--wait", check=False)
        shutil.rmtree(prefix)


@pytest.fixture(scope="session")
def on_windows(wine, abi3_wheel, tmp_path_factory):
    """Gives the Target for a version of Windows Python."""
    packages = {}

    def with_package(version, package):
        return Target([*WINE, installed(f"windows-{version}") / "python.exe"], package, wine)

    def build(version, library):
        target = with_package(version, unpack(abi3_wheel, tmp_path_factory.mktemp("windows")))
        return build_for_windows(target, installed(f"windows-{version}"), library)

    def target(version):
        abi = ("3.14t", "python314t.lib") if version == "3.14t" else ("3.11", "python3.lib")
        if abi not in packages:
            packages[abi] = build(*abi).package
        return with_package(version, packages[abi])

    return target
