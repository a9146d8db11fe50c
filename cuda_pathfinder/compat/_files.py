"""Headers, programs, static libraries and bitcode: the names that `cuda.pathfinder` takes, and its functions.

Most programs want only a header's path, and each module costs them a tenth of that. So the names stand here,
and the records and their labels are imported where they are used.
"""

import os
import sys

from .. import _core
from .._core import CUDALocater
from ._memory import remembered, snapshots

TYPE_CHECKING = False  # `typing` is slow to import.
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .._core import _Kind
    from ._records import LocatedBitcodeLib, LocatedHeaderDir, LocatedStaticLib

WINDOWS = sys.platform == "win32"


def owned_by(component: str, names: str) -> dict[str, str]:
    return dict.fromkeys(names.split(), component)


def their_own(names: str) -> dict[str, str]:
    return {name: name.lower() for name in names.split()}


def on_this_platform(table: dict[str, str], linux_only: str) -> dict[str, str]:
    absent = linux_only.split() if WINDOWS else ()
    return {name: value for name, value in table.items() if name not in absent}


CUQUANTUM = "cudensitymat cupauliprop custabilizer custatevec cutensornet"

_TOOLKIT_HEADERS = {
    "cccl": "cuda/std/version",
    "cublas": "cublas.h",
    "cudart": "cuda_runtime.h",
    "cufft": "cufft.h",
    "curand": "curand.h",
    "cusolver": "cusolverDn.h",
    "cusparse": "cusparse.h",
    "npp": "npp.h",
    "profiler": "cuda_profiler_api.h",
    "nvcc": "fatbinary_section.h",
    "nvfatbin": "nvFatbin.h",
    "nvjitlink": "nvJitLink.h",
    "nvjpeg": "nvjpeg.h",
    "nvrtc": "nvrtc.h",
    "nvvm": "nvvm.h",
    "cufile": "cufile.h",
    "cudla": "cudla.h",
}
HEADERS = {
    **{name: name for name in _TOOLKIT_HEADERS},
    "profiler": "profiler_api",
    **their_own(f"cudnn cusolverMp cusparseLt cutensor mathdx nccl nvshmem {CUQUANTUM}"),
    **owned_by("cutlass", "cutlass cute"),
}
SUPPORTED_HEADERS_CTK = on_this_platform(_TOOLKIT_HEADERS, "cufile cudla")

PROGRAMS = {
    **their_own("nvcc ptxas nvdisasm cuobjdump nvprune"),
    **owned_by("nvcc", "fatbinary bin2c nvlink"),
    **owned_by("gdb", "cuda-gdb cuda-gdbserver"),
    "compute-sanitizer": "sanitizer",
    "nvprof": "nvprof",
    **owned_by("nsight_systems", "nsys nsight-sys"),
    **owned_by("nsight_compute", "ncu nsight-compute"),
}
SUPPORTED_BINARY_UTILITIES = tuple(PROGRAMS)

STATIC_LIBRARIES = on_this_platform(
    {"cudadevrt": "cudart", "cudart_static": "cudart", "cufft_static": "cufft"}, "cufft_static"
)
SUPPORTED_STATIC_LIBS = tuple(STATIC_LIBRARIES)

# Each name's component and file.
BITCODE = {
    "device": ("nvvm", "libdevice.10.bc"),
    "nccl_device": ("nccl", "libnccl_device.bc"),
    "nvshmem_device": ("nvshmem", "libnvshmem_device.bc"),
}
SUPPORTED_BITCODE_LIBS = ("device",) if WINDOWS else tuple(BITCODE)


def _check_name(what: str, name: str, names: "Iterable[str]") -> None:
    # ConfigError is both the RuntimeError and the ValueError that NVIDIA's functions raise for this.
    if name not in names:
        raise _core.ConfigError(f"There is no {what} named {name!r}. Use one of: {', '.join(sorted(names))}.")


def locate_file(
    component: str, kind: "_Kind", name: str, missing: "type[_core.NotFoundError]"
) -> tuple[str, str]:
    """The path of one of a component's files, and its `found_via`."""
    from ._found_via import found_via

    def question(locater: CUDALocater) -> tuple[str, str]:
        location = locater[component].locate(kind)
        path = locater[component].file(name) if location else None
        if location is None or path is None or path not in location.paths:
            from .._doctor.fixes.messages import fix_for_missing

            fix = fix_for_missing(locater[component], kind)
            where = f"`cuda-pathfinder explain {component}` shows where it was looked for."
            error = missing(f"{name} was not found; {where} {fix.sentence}")
            error.component, error.fix = component, fix.line
            raise error
        return path, found_via(locater, component, kind, location)

    return snapshots.ask(component, question)


@remembered
def locate_nvidia_header_directory(libname: str) -> "LocatedHeaderDir | None":
    """A library's include folder, chosen to suit NVRTC, or None."""
    from ._found_via import found_via
    from ._records import LocatedHeaderDir

    _check_name("set of headers", libname, HEADERS)
    component = HEADERS[libname]

    def question(locater: CUDALocater) -> LocatedHeaderDir | None:
        location = _core.paired_headers(locater[component], "nvrtc")
        if location is None:
            return None
        return LocatedHeaderDir(location.paths[0], found_via(locater, component, "include", location))

    return snapshots.ask(component, question)


@remembered
def find_nvidia_header_directory(libname: str) -> str | None:
    """The path that `locate_nvidia_header_directory` gives, or None."""
    _check_name("set of headers", libname, HEADERS)
    component = HEADERS[libname]
    location = snapshots.ask(component, lambda locater: _core.paired_headers(locater[component], "nvrtc"))
    return None if location is None else location.paths[0]


@remembered
def find_nvidia_binary_utility(utility_name: str) -> str | None:
    """The path of a program, or None."""
    if utility_name not in PROGRAMS:
        from ._errors import UnsupportedBinaryError

        raise UnsupportedBinaryError(utility_name)
    component = PROGRAMS[utility_name]
    return snapshots.ask(component, lambda locater: locater[component].file(utility_name))


@remembered
def locate_static_lib(name: str) -> "LocatedStaticLib":
    """A static library. Raises `StaticLibNotFoundError` if it is missing."""
    from ._errors import StaticLibNotFoundError
    from ._records import LocatedStaticLib

    _check_name("static library", name, STATIC_LIBRARIES)
    path, label = locate_file(STATIC_LIBRARIES[name], "static", name, StaticLibNotFoundError)
    return LocatedStaticLib(name, path, os.path.basename(path), label)


@remembered
def find_static_lib(name: str) -> str:
    """The path that `locate_static_lib` gives."""
    return locate_static_lib(name).abs_path


@remembered
def locate_bitcode_lib(name: str) -> "LocatedBitcodeLib":
    """A bitcode library. Raises `BitcodeLibNotFoundError` if it is missing."""
    from ._errors import BitcodeLibNotFoundError
    from ._records import LocatedBitcodeLib

    _check_name("bitcode library", name, BITCODE)
    component, filename = BITCODE[name]
    path, label = locate_file(component, "bitcode", filename, BitcodeLibNotFoundError)
    return LocatedBitcodeLib(name, path, filename, label)


@remembered
def find_bitcode_lib(name: str) -> str:
    """The path that `locate_bitcode_lib` gives."""
    return locate_bitcode_lib(name).abs_path


@remembered
def get_cuda_path_or_home() -> str | None:
    """The value of CUDA_PATH, else of CUDA_HOME, else None. It warns if they name different folders."""
    path, home = os.environ.get("CUDA_PATH"), os.environ.get("CUDA_HOME")
    if path and home and len({os.path.normcase(os.path.realpath(value)) for value in (path, home)}) > 1:
        import warnings

        warnings.warn(f"CUDA_PATH ({path}) and CUDA_HOME ({home}) differ; CUDA_PATH is used.", stacklevel=3)
    return path or home or None
