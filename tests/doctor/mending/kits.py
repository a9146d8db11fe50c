"""Environments that each real tool has made, and an index of the test's own to mend them from."""

import csv
import functools
import hashlib
import http.server
import os
import subprocess
import sys
import sysconfig
import tempfile
import threading
import zipfile
from pathlib import Path

from finder.cases.tree import compile_library
from support import installed
from support.child import clean_environment
from support.packages import uv
from support.venvs import Venv
from uv import find_uv_bin

CUDART, CUDART_11, NVJITLINK = "nvidia-cuda-runtime-cu12", "nvidia-cuda-runtime-cu11", "nvidia-nvjitlink-cu12"
_MODULE = """#include <Python.h>
extern void %s(void);
void (*imported)(void) = %s;
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_C", NULL, -1, NULL};
PyMODINIT_FUNC PyInit__C(void) { return PyModule_Create(&definition); }
"""


def repack(set_name, project, folder):
    """NVIDIA's wheel, from its installed files."""
    site = installed(set_name)
    (info,) = site.glob(f"{project.replace('-', '_')}-*.dist-info")
    with zipfile.ZipFile(folder / f"{info.stem}-py3-none-any.whl", "w") as wheel:
        for file, *_ in csv.reader((info / "RECORD").read_text().splitlines()):
            wheel.write(site / file, file)


def wheel_of(name, folder, files, requires=()):
    info = f"{name}-1.0.dist-info"
    metadata = [
        f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0",
        *(f"Requires-Dist: {r}" for r in requires),
    ]
    files = {**files, f"{info}/METADATA": "\n".join(metadata) + "\n"}
    files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: false\nTag: py3-none-any\n"
    files[f"{info}/RECORD"] = "".join(f"{file},,{len(content)}\n" for file, content in files.items())
    files[f"{info}/RECORD"] += f"{info}/RECORD,,\n"
    with zipfile.ZipFile(folder / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
        for file, content in files.items():
            wheel.writestr(file, content)


def linking_wheel(name, folder, library, symbol, project=None):
    """A package whose extension imports a symbol from a library of CUDA 12.9, with no run path."""
    with tempfile.TemporaryDirectory() as scratch:
        module = Path(scratch, "_C.so")
        flags = [str(next(installed("cu12").rglob(library)))] if library else []
        flags += ["-I" + sysconfig.get_path("include")]
        compile_library(module, _MODULE % (symbol, symbol), *flags)
        files = {f"{name}/__init__.py": "from . import _C\n", f"{name}/_C.so": module.read_bytes()}
    wheel_of(project or name, folder, files)


class Index(http.server.ThreadingHTTPServer):
    """A page of wheels on this machine. `on_download` is called before it sends one."""

    def __init__(self, folder):
        index = self
        self.folder, self.on_download = folder, lambda: None

        class Handler(http.server.SimpleHTTPRequestHandler):
            def do_GET(self):
                if self.path.endswith(".whl"):
                    index.on_download()
                super().do_GET()

            def translate_path(self, path):
                return str(folder / Path(path).name if path.endswith(".whl") else folder)

            def log_message(self, *_):
                pass

        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, *_):
        """An installer that is stopped hangs up."""

    def stop(self):
        self.shutdown()
        self.server_close()


class Environment(Venv):
    """`tool` makes it, and gets its wheels only from `index`."""

    def __init__(self, folder, tool, index, *packages):
        self.tool, self.project = tool, folder
        settings = {
            "PATH": os.pathsep.join([str(Path(find_uv_bin()).parent), "/usr/bin", "/bin"]),
            "PIP_INDEX_URL": index.url,
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_RETRIES": "0",
            "PIP_NO_CACHE_DIR": "1",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "UV_DEFAULT_INDEX": index.url,
            "UV_HTTP_RETRIES": "0",
            "UV_CACHE_DIR": folder / "uv cache",
            "UV_PYTHON_DOWNLOADS": "never",
        }
        folder.mkdir()
        super().__init__(folder / ".venv", maker=functools.partial(_MAKERS[tool], settings=settings))
        self.env = settings
        for package in packages:
            self.add(package)
        self.hide_the_machines_toolkit()

    def add(self, package):
        if self.tool in ("uv-project", "uv-workspace"):
            self.start("uv", "add", *["--dev"] * (self.tool == "uv-workspace"), package)
        else:
            self.start("uv", "pip", "install", "--python", self.python, "--no-deps", package)

    def fix(self, *words, **options):
        return self.cli("doctor", "--fix", "--yes", *words, **options)

    def versions(self):
        return sorted(info.stem for info in self.site.glob("*.dist-info"))

    def files(self):
        """What each holds, in the environment and in its project."""
        paths = [*self.folder.rglob("*"), *self.project.glob("*.toml"), *self.project.glob("*.lock")]
        return {
            path: hashlib.sha1(path.read_bytes()).hexdigest() if path.is_file() else None
            for path in paths
            if "__pycache__" not in path.parts and path.name != ".lock"
        }

    def undo(self, done):
        lines = done.stdout.partition("To undo this\n")[2].splitlines()
        assert lines
        for line in lines:
            self.start("sh", "-c", f"yes | {{ {line}; }}")


def _by_uv(folder, settings):
    uv("venv", "--python", sys.executable, folder)


def _bare(folder, settings):
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)


def _with_pip(folder, settings):
    """Quicker than ensurepip."""
    _bare(folder, settings)
    uv("pip", "install", "--compile-bytecode", "--python", folder / "bin/python", "pip==23.2.1")


def _project(text, folder, settings):
    (folder.parent / "pyproject.toml").write_text(text)
    command = [find_uv_bin(), "sync", "--quiet", "--python", sys.executable]
    subprocess.run(command, cwd=folder.parent, env=clean_environment(**settings), check=True)


PROJECT = '[project]\nname = "mine"\nversion = "1"\nrequires-python = ">=3.10"\ndependencies = []\n'
_MAKERS = {
    "pip": _with_pip,
    "no-pip": _bare,
    "uv": _by_uv,
    "uv-project": functools.partial(_project, PROJECT),
    "uv-workspace": functools.partial(_project, "[tool.uv.workspace]\nmembers = []\n"),
}
