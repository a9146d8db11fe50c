"""Turns a source of this package into the `found_via` label that `cuda.pathfinder` has for the place."""

import os

from .. import _core
from .._core import CUDALocater, Location
from ._files import WINDOWS

TYPE_CHECKING = False  # `typing` is slow to import.
if TYPE_CHECKING:
    from .._core import _Kind

ALREADY_LOADED = "was-already-loaded-from-elsewhere"

# A root that the user names is what CUDA_PATH is to NVIDIA's search.
_LABELS = {"wheel": "site-packages", "conda": "conda", "override": "CUDA_PATH", "roots": "CUDA_PATH"}
_SOURCES_ON_DISK = ("wheel", "conda", "env", "library_path", "program_path", "system")


def _variable_for(locater: CUDALocater, component: str, path: str) -> str:
    values = _core.variables(locater)
    for name in _core.describe(locater[component])["env_vars"]:
        for piece in values.get(name, "").split(os.pathsep):
            typed = piece.strip(" \t\"'")
            if typed and path.startswith(os.path.join(os.path.realpath(os.path.expanduser(typed)), "")):
                return name
    return "CUDA_PATH"


def _source_on_disk(component: str, kind: "_Kind", location: Location) -> str:
    """The file only lies beside a loaded library, so it is labelled by the installation that holds it."""
    places = CUDALocater(sources=_SOURCES_ON_DISK, strict=False)[component].candidates(kind)
    return next((place.source for place in places if place.paths[0] == location.paths[0]), "system")


def found_via(locater: CUDALocater, component: str, kind: "_Kind", location: Location) -> str:
    source = _source_on_disk(component, kind, location) if location.source == "loaded" else location.source
    if source in _LABELS:
        return _LABELS[source]
    if source == "env":
        return _variable_for(locater, component, location.paths[0])
    if kind == "lib" and source == "library_path":
        return "system-search"
    group = _core.describe(locater[component])["group"]
    if group == "toolkit":
        return "system-ctk-root"
    if kind != "lib":
        return "supported_install_dir"
    return "ProgramFiles" if WINDOWS and group != "driver" else "system-search"
