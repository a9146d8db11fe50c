"""Builds the package for other interpreters, systems and processors."""

import os
import shutil
import subprocess
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import pytest
from run import CHECKOUT, copy_build_inputs, shared_build_variables
from support import installed, require, run_python
from support.packages import uv

MINGW = "x86_64-w64-mingw32-gcc"
# Beyond setup.py's warnings, these refuse the GNU extensions and C99 features that MSVC lacks.
PORTABLE_C = ["-std=c11", "-Wall", "-Wextra", "-Wshadow", "-Wconversion", "-Wvla", "-Wpointer-arith"]


class Target(NamedTuple):
    """An interpreter, and the folder with a `cuda_pathfinder` that it can import."""

    python: list
    package: Path
    env: dict | None = None

    def run(self, code, env=None, **options):
        env = (self.env or {}) | (env or {})
        return run_python(code, python=self.python, package=self.package, env=env, **options)


def linux_python(version):
    return installed(f"python-{version}") / "bin" / "python"


def glibc_2_28(processor):
    return installed(f"glibc-2.28-{processor}") / f"{processor}-conda-linux-gnu/sysroot"


def manylinux_compiler(processor):
    gcc, root = f"{processor}-linux-gnu-gcc", glibc_2_28(processor)
    require(shutil.which(gcc), gcc)
    own = subprocess.check_output([gcc, "-print-file-name=include"], text=True).strip()
    # A cross compiler puts its own glibc ahead of a sysroot's.
    headers = f"-nostdinc -isystem {own} -isystem {root}/usr/include"
    return f"{gcc} --sysroot={root} {headers} -B{root}/usr/lib64 -L{root}/usr/lib64 -L{root}/lib64"


def build_wheel(version, folder, processor="x86_64"):
    """Builds with that Python's headers and against glibc 2.28, as a published wheel is built."""
    sources = folder / "sources"
    sources.mkdir()
    copy_build_inputs(sources)
    variables = shared_build_variables(manylinux_compiler(processor))
    variables["_PYTHON_HOST_PLATFORM"] = f"linux-{processor}"
    uv("build", "--wheel", "--python", linux_python(version), "--out-dir", folder, sources, **variables)
    (wheel,) = folder.glob("*.whl")
    return wheel


def unpack(wheel, folder):
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder


def extension_recipe(target):
    """The arguments that setup.py gives `Extension` when that interpreter runs it."""
    code = """
        import runpy, sys, sysconfig, types
        given = {}
        setuptools = sys.modules["setuptools"] = types.ModuleType("setuptools")
        setuptools.Extension = lambda name, **arguments: given.update(arguments)
        setuptools.setup = lambda **arguments: None
        runpy.run_path("setup.py")
        given
    """
    return target.run(code, cwd=CHECKOUT)


def _compile(command):
    done = subprocess.run(command, cwd=CHECKOUT, capture_output=True, text=True, errors="replace")
    if done.returncode != 0:
        pytest.fail(f"{' '.join(map(str, command))}\n{done.stderr}", pytrace=False)


def _standard(source):
    """Python's slots and the loader's symbols turn functions into `void *`, which ISO C does not allow."""
    return [] if source.startswith(("src/python/", "src/os/")) else ["-pedantic"]


def build_for_windows(target, prefix, import_library):
    """Puts an extension for the Windows Python in `prefix` in place of the one that the package came with."""
    require(shutil.which(MINGW), MINGW)
    recipe = extension_recipe(target)
    flags = [
        *PORTABLE_C,
        "-Werror",
        # Under mingw, Python's headers take pointers to be 32 bits unless they are told MS_WIN64.
        *("-DMS_WIN64", "-isystem", prefix / "include"),
        *(f"-I{folder}" for folder in recipe["include_dirs"]),
        *(f"-D{name}={value}" for name, value in recipe["define_macros"]),
    ]
    objects = {source: target.package / f"{source.replace('/', '-')}.o" for source in recipe["sources"]}
    cached = shared_build_variables(MINGW)["CC"].split()
    commands = [[*cached, *flags, *_standard(c), "-c", c, "-o", o] for c, o in objects.items()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(_compile, commands))
    folder = target.package / "cuda_pathfinder"
    (folder / "_core.abi3.so").unlink()
    libraries = [prefix / "libs" / import_library, *(f"-l{name}" for name in recipe["libraries"])]
    _compile([MINGW, "-shared", *objects.values(), *libraries, "-o", folder / "_core.pyd"])
    for file in objects.values():
        file.unlink()
    return target
