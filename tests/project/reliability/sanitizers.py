"""Runs tests on builds of the extension with AddressSanitizer and UBSan, and with ThreadSanitizer.

Each build gets a virtual environment of its own, so that child processes import it too. It needs gcc.
Other arguments go to pytest. Test files among them take the place of the usual choice.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parents[1]))

from run import CHECKOUT, REQUIREMENTS, copy_build_inputs  # noqa: E402


class Build(NamedTuple):
    checks: str
    runtime: str
    counts_allocations: bool


class Job(NamedTuple):
    build: str
    packages: str
    paths: str


BUILDS = {
    "address": Build("address,undefined", "libasan.so", counts_allocations=True),
    "thread": Build("thread", "libtsan.so", counts_allocations=False),
}
NEED_THE_PLAIN_BUILD = [
    # ASan refuses RTLD_DEEPBIND.
    "tests/callers/compat/test_answers.py::test_every_name_is_answered",
    "tests/callers/plugin/test_fake_cuda.py::test_every_fake_library_loads",
    # These rely on a library's run path, which is lost when ASan wraps dlopen.
    "tests/finder/real/test_loading_real.py::test_every_library_of_cudatoolkit_11_loads_from_its_own_folder",
    "tests/finder/real/test_loading_real.py::test_cudnn_takes_its_own_parts_and_not_rivals",
    # Its frames are larger.
    "tests/project/reliability/test_stress.py::test_a_chain_of_needs_on_a_small_stack",
    # These run NVIDIA's programs, which crash with ASan preloaded, or crash a library on purpose.
    "tests/cli/test_doctor.py::test_it_outlives_libraries_that_crash_exit_hang_and_chatter",
    "tests/cli/test_doctor_children.py::test_an_nvcc_with_a_late_stage_that_fails",
    "tests/cli/test_home_builds.py",
    "tests/finder/real/test_compiling_packages.py",
    "tests/cli/test_doctor.py::test_a_sound_install_compiles_and_links[cu13]",
    "tests/project/docs/test_shell_blocks.py",
    "tests/doctor/packages/test_commands.py",
    "tests/finder/real/test_add_ons.py",
    "tests/finder/real/test_verdicts.py",
    "tests/finder/workers/test_compile_cubins.py::test_cubins_land_in_the_relative_folder[forkserver-cu13",
    # These spend their time in pip, or build a plain extension of their own.
    "tests/finder/real/test_mixed_installs.py::test_a_broken_pair_is_reported_and_the_pasted_fix_mends_it",
    "tests/finder/real/test_packaging.py",
]
# Each is one run of pytest, the longest first. They run side by side.
JOBS = [
    Job("address", "real", "finder/real finder/workers project/docs"),
    Job("address", "real", "cli"),
    Job("address", "fakes", "project/reliability/allocation_failures.py"),
    Job("address", "fakes", "finder/api finder/cases finder/ldso finder/test_namespaces.py"),
    Job("address", "fakes", "doctor/packages project/promises"),
    Job("address", "fakes", "finder/catalog callers/compat finder/driver callers/plugin project/reliability"),
    Job("thread", "fakes", "project/reliability/test_threads.py"),
]


def run(*command, **variables):
    return subprocess.run(command, env=os.environ | variables, check=True, stdout=subprocess.PIPE, text=True)


def folder_of(name):
    return CHECKOUT / "build" / f"sanitizer-{name}"


def install(name):
    folder_of(name).parent.mkdir(exist_ok=True)
    with FileLock(f"{folder_of(name)}.lock"):  # `tests/run.py --all` starts this program twice.
        install_alone(name)


def install_alone(name):
    """Makes the virtual environment, unless it already holds a build of these sources."""
    build, folder = BUILDS[name], folder_of(name)
    flags = f"-Og -g1 -fno-omit-frame-pointer -fsanitize={build.checks} -fno-sanitize-recover=all"
    shim, stamp = HERE / "failing_malloc.c", folder / "installed-sources"
    if not (folder / "bin" / "python").exists():
        run("uv", "venv", "--quiet", "--clear", "--python", sys.executable, folder)
    run("uv", "pip", "install", "--quiet", "--python", folder, "-r", REQUIREMENTS)
    with tempfile.TemporaryDirectory() as sources:
        digest = copy_build_inputs(Path(sources)) + flags + shim.read_text()
        if stamp.exists() and stamp.read_text() == digest:
            return
        stamp.unlink(missing_ok=True)
        variables = {"CC": "gcc", "CFLAGS": flags, "LDFLAGS": ""}
        if build.counts_allocations:
            shutil.copy(shim, Path(sources, "src"))
            variables["CFLAGS"] += " -DARENA_EXACT"
            variables["LDFLAGS"] = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=free"
        run("uv", "pip", "install", "--quiet", "--reinstall", "--python", folder, sources, **variables)
    run(folder / "bin/python", "-m", "compileall", "-q", *folder.glob("lib/*/site-packages/cuda_pathfinder"))
    stamp.write_text(digest)


def environment(name, packages, reports):
    # A report goes to a file, so that it counts even where a test expects its process to fail.
    common = f"log_path={reports}/report"
    return os.environ | {
        "PATH": f"{folder_of(name) / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "LD_PRELOAD": run("gcc", f"-print-file-name={BUILDS[name].runtime}").stdout.strip(),
        # Watching Python's objects makes a process half as slow again. The fakes reach all of the binding.
        "PYTHONMALLOC": "pymalloc" if packages == "real" else "malloc",
        # The interpreter leaves memory at exit. The tests count the extension's own blocks instead.
        "ASAN_OPTIONS": f"{common}:detect_leaks=0:malloc_context_size=8:quarantine_size_mb=32",
        "UBSAN_OPTIONS": f"{common}:print_stacktrace=1",
        "TSAN_OPTIONS": f"{common}:die_after_fork=0:suppressions='{HERE / 'thread_suppressions.txt'}'",
    }


def at_fixed_addresses():
    """gcc 12's run-time libraries crash at random where addresses have more than 28 random bits."""
    command = ["setarch", platform.machine(), "--addr-no-randomize"]
    return command if subprocess.run([*command, "true"], capture_output=True).returncode == 0 else []


def passes(name, packages, args):
    command = [*at_fixed_addresses(), "pytest", "-q", "-p", "no:cacheprovider", HERE / "sanitized_build.py"]
    command += [f"--deselect={test}" for test in NEED_THE_PLAIN_BUILD]
    with tempfile.TemporaryDirectory() as reports:
        env = environment(name, packages, reports)
        done = subprocess.run([*command, *args], cwd=CHECKOUT, env=env, capture_output=True, errors="replace")
        found = [report.read_text(errors="replace") for report in Path(reports).iterdir()]
    verdict = f"-fsanitize={BUILDS[name].checks}: {len(found)} processes with a report\n"
    print("".join([done.stdout, done.stderr, *found[:5], verdict]), flush=True)
    return done.returncode == 0 and not found


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--build", action="append", choices=BUILDS, help="the default is both")
    parser.add_argument("--on", choices=["real", "fakes"], help="only the tests on those packages")
    options, args = parser.parse_known_args()
    if sys.platform != "linux" or not shutil.which("gcc"):
        sys.exit("the sanitizers need Linux and gcc")
    names = set(options.build or BUILDS)
    if any(word and Path(word.partition("::")[0]).exists() for word in args):
        jobs = [(name, "fakes", args) for name in names]
    else:
        jobs = [
            (job.build, job.packages, [*(f"tests/{path}" for path in job.paths.split()), *args])
            for job in JOBS
            if job.build in names and options.on in (None, job.packages)
        ]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        print("Building with the sanitizers", flush=True)
        list(pool.map(install, {name for name, *_ in jobs}))
        results = list(pool.map(lambda job: passes(*job), jobs))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
