"""The public names of NVIDIA's `cuda.pathfinder` 1.10, answered by this package.

Import them from here, or call `install()` to have every `import cuda.pathfinder` give this module.
"""

from ._files import (
    SUPPORTED_BINARY_UTILITIES,
    SUPPORTED_BITCODE_LIBS,
    SUPPORTED_HEADERS_CTK,
    SUPPORTED_STATIC_LIBS,
    find_bitcode_lib,
    find_nvidia_binary_utility,
    find_nvidia_header_directory,
    find_static_lib,
    get_cuda_path_or_home,
    locate_bitcode_lib,
    locate_nvidia_header_directory,
    locate_static_lib,
)

# The release of cuda.pathfinder whose interface this is, for callers that test for a feature.
__version__ = "1.10.2"

# Public in release 1.2.2, and still there.
_find_nvidia_header_directory = find_nvidia_header_directory

__all__ = [
    "SUPPORTED_BINARY_UTILITIES",
    "SUPPORTED_BITCODE_LIBS",
    "SUPPORTED_HEADERS_CTK",
    "SUPPORTED_NVIDIA_LIBNAMES",
    "SUPPORTED_STATIC_LIBS",
    "BitcodeLibNotFoundError",
    "DynamicLibNotAvailableError",
    "DynamicLibNotFoundError",
    "DynamicLibUnknownError",
    "LoadedDL",
    "LocatedBitcodeLib",
    "LocatedHeaderDir",
    "LocatedStaticLib",
    "StaticLibNotFoundError",
    "UnsupportedArchError",
    "UnsupportedBinaryError",
    "find_bitcode_lib",
    "find_nvidia_binary_utility",
    "find_nvidia_header_directory",
    "find_static_lib",
    "get_cuda_path_or_home",
    "install",
    "load_nvidia_dynamic_lib",
    "locate_bitcode_lib",
    "locate_nvidia_header_directory",
    "locate_static_lib",
]

TYPE_CHECKING = False  # `typing` is slow to import.
if TYPE_CHECKING:
    from ._errors import (
        BitcodeLibNotFoundError,
        DynamicLibNotAvailableError,
        DynamicLibNotFoundError,
        DynamicLibUnknownError,
        StaticLibNotFoundError,
        UnsupportedArchError,
        UnsupportedBinaryError,
    )
    from ._install import install
    from ._libraries import load_nvidia_dynamic_lib
    from ._library_names import SUPPORTED_NVIDIA_LIBNAMES
    from ._records import LoadedDL, LocatedBitcodeLib, LocatedHeaderDir, LocatedStaticLib
else:

    def __getattr__(name: str) -> object:
        """A program that only looks for files does not pay for the rest."""
        if name == "install":
            from ._install import install as found
        elif name == "load_nvidia_dynamic_lib":
            from ._libraries import load_nvidia_dynamic_lib as found
        elif name == "SUPPORTED_NVIDIA_LIBNAMES":
            from ._library_names import SUPPORTED_NVIDIA_LIBNAMES as found
        elif name in __all__:
            module = "_errors" if name.endswith("Error") else "_records"
            found = getattr(__import__(f"{__name__}.{module}", fromlist=[name]), name)
        else:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return globals().setdefault(name, found)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


del TYPE_CHECKING  # It would count as a public name.
