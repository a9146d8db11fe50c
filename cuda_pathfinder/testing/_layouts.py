"""Where a fake installation keeps each kind of file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal, TypeAlias

from .._writers.machine import this_architecture
from ._files import WINDOWS, Release

if TYPE_CHECKING:
    from .._core import _Description

Layout: TypeAlias = Literal["wheel", "conda", "toolkit"]

_ARM = this_architecture() == "aarch64"
_WINDOWS_ARCHITECTURE = "arm64" if _ARM else "x64"
_TARGET = "targets/sbsa-linux" if _ARM else "targets/x86_64-linux"

DRIVER_FOLDER = "Windows/System32" if WINDOWS else "usr/lib64"


def toolkit_folder(release: Release) -> str:
    """Where NVIDIA's installer puts it, under the system's root."""
    if WINDOWS:
        return f"Program Files/NVIDIA GPU Computing Toolkit/CUDA/v{release}"
    return f"usr/local/cuda-{release}"


def wheel_folder(component: _Description, release: Release) -> str:
    """The component's root under site-packages. CUDA 13 moved the toolkit's wheels into one folder."""
    folders = component["wheel_dirs"]
    if component["group"] == "toolkit":
        shared = release.major >= 13
        folders = sorted(folders, key=lambda folder: ("#" in folder) != shared)
    return folders[0].replace("#", str(release.major))


def distribution_name(component: _Description, release: Release) -> str:
    name = (release.major < 13 and component["old_wheel"]) or component["wheel"] or component["name"]
    unsuffixed = component["group"] == "toolkit" and release.major >= 13
    return name if unsuffixed else f"{name}-cu{release.major}{component['wheel_ending']}"


def folder_of(layout: Layout, component: str, kind: str, release: Release) -> str:
    """The folder for one kind of a component's files, under its root."""
    folder = (_windows_folders if WINDOWS else _linux_folders)(layout, release)[kind]
    merged_nvvm = layout == "wheel" and release.major >= 13 and kind in ("lib", "include")
    if component == "nvvm" and not merged_nvvm:
        folder = _nvvm_folder(kind, release)
    if component == "cudnn_frontend" and layout == "wheel":
        folder = "."
    if component == "cccl" and release.major >= 13:
        folder += "/cccl"
    return f"Library/{folder}" if WINDOWS and layout == "conda" else folder


def _linux_folders(layout: Layout, release: Release) -> dict[str, str]:
    lib = "lib64" if layout == "toolkit" else "lib"
    include = f"{_TARGET}/include" if layout == "conda" and release.major >= 12 else "include"
    return {"lib": lib, "static": lib, "bitcode": lib, "bin": "bin", "include": include}


def _windows_folders(layout: Layout, release: Release) -> dict[str, str]:
    dlls = "bin"
    if release.major >= 13 and layout != "conda":
        dlls += "/x86_64" if layout == "wheel" and not _ARM else f"/{_WINDOWS_ARCHITECTURE}"
    static = f"lib/{_WINDOWS_ARCHITECTURE}"
    return {"lib": dlls, "static": static, "bitcode": static, "bin": "bin", "include": "include"}


def _nvvm_folder(kind: str, release: Release) -> str:
    if kind == "lib" and WINDOWS:
        return f"nvvm/bin/{_WINDOWS_ARCHITECTURE}" if release.major >= 13 else "nvvm/bin"
    return "nvvm/" + {"lib": "lib64", "static": "lib64", "bitcode": "libdevice"}.get(kind, kind)
