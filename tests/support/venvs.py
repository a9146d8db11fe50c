"""Virtual environments to break and to cure, as a user would."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .child import clean_environment, package_parent
from .packages import LAST_UPLOAD, uv

# Printed after a program's own code.
_MAPPED = """
import json as _json
_files = {line[line.index("/"):-1] for line in open("/proc/self/maps") if "/" in line}
print("\\nmapped:", _json.dumps(sorted(_files)))
"""
_NVIDIA = ("libcu", "libnv", "libnccl", "libnpp")


class Venv:
    """It sees none of the machine's CUDA variables. `env` is added to every process that it starts.

    `maker` is "uv", "venv", or a function that makes the folder.
    """

    def __init__(self, folder, *requirements, python=sys.executable, has_package=True, maker="uv"):
        self.folder, self.python, self.env = Path(folder), Path(folder, "bin/python"), {}
        if maker == "uv":
            uv("venv", "--python", python, folder)
        elif maker == "venv":
            subprocess.run([python, "-m", "venv", folder], check=True)
        else:
            maker(self.folder)
        self.site = next(self.folder.glob("lib/python3.[0-9]?*/site-packages"))
        if requirements:
            self.uv("install", *requirements)
        if has_package:
            self.add_package()

    def uv(self, verb, *words):
        return uv("pip", verb, "--python", self.python, *words, **LAST_UPLOAD)

    def add_package(self, folder=None):
        """From the folder of an unpacked wheel, or else as it is installed for the tests."""
        folder = Path(folder or package_parent())
        for entry in ("cuda_pathfinder", *(info.name for info in folder.glob("cuda_locater-*-info"))):
            shutil.copytree(folder / entry, self.site / entry)

    def hide_the_machines_toolkit(self):
        """From the real loader too, which would find it through its cache."""
        real = self.python.resolve()
        self.python.unlink()
        loader = "/lib64/ld-linux-x86-64.so.2 --inhibit-cache"
        self.python.write_text(f'#!/bin/sh\nexec {loader} --argv0 "$0" {shlex.quote(str(real))} "$@"\n')
        self.python.chmod(0o755)

    def start(self, *command, status=0, **variables):
        """`status` None takes any."""
        env = clean_environment(**{**self.env, **variables})
        options = {"capture_output": True, "text": True, "errors": "replace", "timeout": 600}
        done = subprocess.run(
            list(map(os.fspath, command)), env=env, cwd=self.folder, stdin=subprocess.DEVNULL, **options
        )
        assert status in (None, done.returncode), (
            f"{done.args}: {done.returncode}\n{done.stdout}{done.stderr}"
        )
        return done

    def cli(self, *words, **options):
        return self.start(self.python, "-m", "cuda_pathfinder", *words, **options)

    def json(self, *words, **options):
        return json.loads(self.cli(*words, "--json", **options).stdout)

    def errors(self, *words, **variables):
        """Those that `doctor` finds. Its status must agree."""
        done = self.cli("doctor", "--json", *words, status=None, **variables)
        assert done.stdout, done.stderr
        errors = [
            problem for problem in json.loads(done.stdout)["problems"] if problem["severity"] == "error"
        ]
        assert done.returncode == bool(errors)
        return errors

    def failure(self, code, **variables):
        return self.start(self.python, "-c", code, status=1, **variables).stderr

    def mapped(self, code, *, run=False, **variables):
        """The CUDA libraries that the code leaves in its process, by their file names."""
        before = ["-m", "cuda_pathfinder", "run"] if run else []
        done = self.start(self.python, *before, "-c", code + _MAPPED, **variables)
        assert "cuda-pathfinder" not in done.stderr
        files = json.loads(done.stdout.rpartition("\nmapped:")[2].splitlines()[0])
        names = [
            Path(file) for file in files if Path(file).name.startswith(_NVIDIA) and "libcurl" not in file
        ]
        assert len({file.name for file in names}) == len(names), names
        return {file.name: file for file in names}

    def mapped_when_enabled(self, code, **variables):
        self.cli("enable")
        try:
            return self.mapped(code, **variables)
        finally:
            self.cli("disable")

    def type(self, line, **variables):
        """Runs a fix in a shell that has the real tools, and their settings for the registries."""
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("PYTHON", "VIRTUAL_ENV"))
        }
        done = subprocess.run(
            line,
            shell=True,
            env=env | variables,
            cwd=self.folder,
            capture_output=True,
            text=True,
            input="y\n",
        )
        assert done.returncode == 0 and not line.startswith("#"), f"{line}\n{done.stdout}{done.stderr}"
