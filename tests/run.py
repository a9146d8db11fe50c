"""Runs the tests, after setting up all that they need. It takes only Python and a C compiler.

With no flag it runs the quick tier, which downloads one small CUDA wheel. Each flag runs that suite
instead. Other arguments go to pytest; test files among them take the place of the quick tier.
"""

import argparse
import functools
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parent.parent
VENV = CHECKOUT / ".venv"
TOOLS = VENV / ("Scripts" if os.name == "nt" else "bin")
QUICK_REQUIREMENTS = CHECKOUT / "tests" / "requirements.txt"
REQUIREMENTS = CHECKOUT / "tests" / "requirements-all.txt"
BUILD_INPUTS = ["pyproject.toml", "setup.py", "MANIFEST.in", "README.md", "src", "cuda_pathfinder"]


class Suite(NamedTuple):
    help: str
    path: str  # A script to run, or a folder for pytest.
    needs_package: bool = True


class Job(NamedTuple):
    """What --all gives to one core."""

    name: str
    commands: list[list[str]]
    variables: tuple = ()


SUITES = {
    "platforms": Suite(
        "Windows under Wine, Arm under qemu, each Python, PyInstaller", "tests/project/platforms"
    ),
    "sanitizers": Suite("ASan, UBSan and TSan; needs gcc", "tests/project/reliability/sanitizers.py", False),
    "main": Suite("the quick tier and the tests on real packages, some gigabytes of them", "tests"),
    "frameworks": Suite(
        "real PyTorch, TensorFlow, JAX and others, broken and cured; needs Linux", "tests/cures/frameworks"
    ),
    "consumers": Suite("real numba-cuda, CuPy, cuda.core and nvmath; needs Linux", "tests/callers/consumers"),
    "lint": Suite("ruff, mypy, clang-format and clang-tidy", "tests/lint.py", needs_package=False),
    "fuzz": Suite("libFuzzer on the readers of files; needs clang", "tests/project/fuzz/fuzz.py"),
    "names": Suite(
        "every package that a fix can name, against PyPI and conda-forge",
        "tests/finder/catalog/check_names.py",
    ),
    "benchmarks": Suite(
        "this package beside cuda-pathfinder; needs Linux", "tests/project/benchmarks/compare.py"
    ),
}
QUICK = """
    callers/compat callers/plugin cli/test_home.py cli/test_usage.py cures/hook
    doctor/corpus/test_recorded.py doctor/packages doctor/reports finder/api finder/cases finder/driver
    finder/ldso finder/real/test_first_compile.py finder/test_namespaces.py finder/workers/test_pickling.py
    project/promises project/structure
"""
QUICK_PATHS = [f"tests/{path}" for path in QUICK.split()]
MENDING = ["tests/doctor/mending", "tests/doctor/corpus/test_live.py"]
QUICK_VARIABLES = (("CUDA_LOCATER_QUICK_TIER", "1"),)
# The marks of the tests that share one large install. pyproject.toml declares them.
LARGE_STACKS = ["torch_13", "every_wheel", "tensorflow", "torch_12"]
# Where the tests and the installers leave files.
CACHE_VARIABLES = [
    "CUDA_LOCATER_TEST_CACHE",
    "PYTEST_DEBUG_TEMPROOT",
    "UV_CACHE_DIR",
    "PIP_CACHE_DIR",
    "CONDA_PKGS_DIRS",
]


def start(name, *args, variables=(), **options):
    """Runs a program of the virtual environment in the checkout."""
    env = {
        **os.environ,
        "PATH": f"{TOOLS}{os.pathsep}{os.environ.get('PATH', os.defpath)}",
        **dict(variables),
    }
    env.pop("PYTHONPATH", None)
    return subprocess.run([TOOLS / name, *args], cwd=CHECKOUT, env=env, **options)


def set_up(what, name, *args, **variables):
    if start(name, *args, variables=variables).returncode != 0:
        sys.exit(f"tests/run.py: could not {what}; the cause is above")


def refuse_conda_with_cuda():
    # The finder rightly prefers its interpreter's conda environment, which would take over the tests.
    packages = Path(sys.base_prefix, "conda-meta")
    if any(packages.glob("cuda-version-*")) or any(packages.glob("cudatoolkit-*")):
        sys.exit(f"tests/run.py: the conda environment {sys.base_prefix} holds CUDA; use another Python")


def install_tools(requirements):
    if not shutil.which("python", path=TOOLS):
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    if not shutil.which("uv", path=TOOLS):
        set_up("install uv", "python", "-m", "pip", "install", "--quiet", "uv", "--constraint", requirements)
    set_up("install the tools", "uv", "pip", "install", "--quiet", "--python", VENV, "-r", requirements)


def copy_build_inputs(folder):
    """Copies them, so that no output of an earlier build gets into the wheel. Gives their digest."""
    for name in BUILD_INPUTS:
        if (CHECKOUT / name).is_dir():
            outputs = shutil.ignore_patterns("__pycache__", "*.so", "*.pyd")
            shutil.copytree(CHECKOUT / name, folder / name, ignore=outputs)
        else:
            shutil.copy(CHECKOUT / name, folder)
    digest = hashlib.sha256(repr([os.environ.get(name) for name in ("CC", "CFLAGS", "LDFLAGS")]).encode())
    for file in sorted(path for path in folder.rglob("*") if path.is_file()):
        digest.update(bytes(file.relative_to(folder)) + b"\0" + file.read_bytes())
    return digest.hexdigest()


def install_package():
    stamp = VENV / "installed-sources"
    with tempfile.TemporaryDirectory() as folder:
        digest = copy_build_inputs(Path(folder))
        if stamp.exists() and stamp.read_text() == digest:
            return
        print("Building the package", flush=True)
        stamp.unlink(missing_ok=True)
        install = ["pip", "install", "--quiet", "--reinstall", "--compile-bytecode", "--python", VENV, folder]
        # CFLAGS would replace the interpreter's optimisation flags; these two add to them.
        set_up("build the package", "uv", *install, CPPFLAGS="-Werror", CL="/WX")
    stamp.write_text(digest)


def shared_build_variables(compiler="gcc"):
    """The tests build the package many times, so without optimising, and through ccache."""
    cached = f"ccache {compiler}" if shutil.which("ccache") else compiler
    # conda's own settings name its linker, and put its prefix in the run path.
    return {"CC": cached, "LDSHARED": f"{compiler} -shared", "CFLAGS": "-fPIC -O0", "CPPFLAGS": "-Werror"}


def command_of(suite):
    if suite.path.endswith(".py"):
        return ["python", suite.path]
    apart = [other.path for other in SUITES.values() if other.path.startswith(f"{suite.path}/")]
    # `pytest`, unlike `python -m pytest`, keeps the checkout off sys.path: the installed package is tested.
    return ["pytest", suite.path, *(f"--ignore={path}" for path in apart)]


def jobs():
    """Every test once. The longest come first, and those that fill the disk alternate with the others."""
    command = {name: command_of(suite) for name, suite in SUITES.items()}
    with_stacks = [*command["frameworks"], SUITES["consumers"].path]
    torch_13, every_wheel, *other_stacks = (Job(mark, [[*with_stacks, "-m", mark]]) for mark in LARGE_STACKS)
    without_stacks = ["-m", f"not ({' or '.join(LARGE_STACKS)})"]
    beyond_quick = [*command["main"], *(f"--ignore={path}" for path in [*QUICK_PATHS, *MENDING])]
    return [
        Job("real packages", [beyond_quick, [*command["sanitizers"], "--on=real"]]),
        Job("platforms", [command["platforms"]]),
        Job("sanitizers", [[*command["sanitizers"], "--on=fakes"]]),
        torch_13,
        Job("frameworks", [command["frameworks"] + without_stacks]),
        Job("quick", [["pytest", *QUICK_PATHS]], QUICK_VARIABLES),
        every_wheel,
        Job("mending", [["pytest", *MENDING]]),
        *other_stacks,
        Job("consumers", [command["consumers"] + without_stacks]),
        Job("lint", [command["lint"]]),
        Job("fuzz", [command["fuzz"]]),
    ]


def remove_large_files(folder):
    """Gives the size of all its files. On some disks the thousands of small ones take a minute to remove."""
    sizes = {}
    for parent, _, names in os.walk(folder):
        for file in (Path(parent, name) for name in names):
            status = file.lstat()
            sizes[status.st_ino] = status.st_size
            if status.st_size > 1 << 20:
                file.unlink()
    return sum(sizes.values())


def run_job(job, keep_nothing):
    """It prints its output whole."""
    began, variables = time.monotonic(), dict(job.variables)
    variables["PYTEST_ADDOPTS"] = "--durations=5"
    if keep_nothing:
        store = tempfile.mkdtemp()
        variables |= {name: tempfile.mkdtemp(dir=store) for name in CACHE_VARIABLES}
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    runs = [start(*command, variables=variables, **streams) for command in job.commands]
    status, size = max(abs(done.returncode) for done in runs), ""
    if keep_nothing:
        size = f", {remove_large_files(store) / 1e9:.1f} GB"
        threading.Thread(target=shutil.rmtree, args=(store, True)).start()
    heading = f"\n== {job.name}: status {status} in {time.monotonic() - began:.0f} s{size}\n"
    sys.stdout.buffer.write(heading.encode() + b"".join(done.stdout for done in runs))
    sys.stdout.buffer.flush()
    return status


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--all", action="store_true", help="every suite but the last two, side by side")
    parser.add_argument(
        "--keep-nothing", action="store_true", help="with --all, remove what each job installs when it ends"
    )
    for flag, suite in SUITES.items():
        parser.add_argument(f"--{flag}", action="append_const", dest="suites", const=suite, help=suite.help)
    options, args = parser.parse_known_args()
    if options.all and (args or options.suites):
        parser.error("--all takes no other argument; name a suite to give it some")
    if options.keep_nothing and not options.all:
        parser.error("--keep-nothing needs --all")
    names_tests = any((CHECKOUT / word.partition("::")[0]).exists() for word in args if word)
    is_quick = not (options.all or options.suites or names_tests)
    install_tools(QUICK_REQUIREMENTS if is_quick else REQUIREMENTS)
    if not options.suites or any(suite.needs_package for suite in options.suites):
        refuse_conda_with_cuda()
        install_package()
    if options.all:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            run = functools.partial(run_job, keep_nothing=options.keep_nothing)
            statuses = list(pool.map(run, jobs()))
        return int(any(statuses))
    if options.suites:
        statuses = [start(*command_of(suite), *args).returncode for suite in options.suites]
        return int(any(statuses))
    if not is_quick:
        return start("pytest", *args).returncode
    return start("pytest", *QUICK_PATHS, *args, variables=QUICK_VARIABLES).returncode


if __name__ == "__main__":
    sys.exit(main())
