"""The exceptions of `cuda.pathfinder`. Those for a missing file are also this package's NotFoundError."""

import sys

from .._core import NotFoundError
from ._files import SUPPORTED_BINARY_UTILITIES

TYPE_CHECKING = False  # `typing` is slow to import.
if TYPE_CHECKING:
    from typing_extensions import Self


_joined: dict[tuple[type, type], type] = {}


def _rebuild(name: str, args: tuple[object, ...]) -> BaseException:
    error: BaseException = globals()[name](*args)
    return error


class _AlsoNvidias(Exception):
    """Where NVIDIA's module is loaded too, an error is also of its class, so that either `except` works."""

    def __new__(cls, *args: object, **keywords: object) -> "Self":
        theirs = getattr(sys.modules.get("cuda.pathfinder"), cls.__name__, None)
        is_joinable = globals().get(cls.__name__) is cls and isinstance(theirs, type)
        if is_joinable and theirs is not None and not issubclass(cls, theirs):
            if (cls, theirs) not in _joined:
                _joined[cls, theirs] = type(cls.__name__, (cls, theirs), {"__module__": cls.__module__})
            cls = _joined[cls, theirs]
        return super().__new__(cls, *args)

    def __reduce__(self) -> str | tuple[object, ...]:
        # By the class's module and name, pickle would come to NVIDIA's class, or to none.
        if type(self) is not globals().get(type(self).__name__) and type(self) not in _joined.values():
            return super().__reduce__()
        return _rebuild, (type(self).__name__, self.args), vars(self)


class DynamicLibNotFoundError(_AlsoNvidias, NotFoundError):
    """The library is not installed, or would not load."""

    # nvmath tells a missing library by the class's name and module.
    __module__ = "cuda.pathfinder"


class DynamicLibNotAvailableError(DynamicLibNotFoundError):
    """NVIDIA does not build the library for this platform."""

    __module__ = "cuda.pathfinder"


class DynamicLibUnknownError(DynamicLibNotFoundError):
    """No library has that name."""

    __module__ = "cuda.pathfinder"


class StaticLibNotFoundError(_AlsoNvidias, NotFoundError):
    """The static library is not installed."""


class BitcodeLibNotFoundError(_AlsoNvidias, NotFoundError):
    """The bitcode library is not installed."""


class UnsupportedBinaryError(Exception):
    """No program has that name."""

    def __init__(self, utility: str) -> None:
        super().__init__(utility)
        self.utility = utility

    def __str__(self) -> str:
        names = ", ".join(SUPPORTED_BINARY_UTILITIES)
        return f"There is no program named {self.utility!r}. Use one of: {names}."


class UnsupportedArchError(RuntimeError):
    """For callers that catch it. It is never raised: a library for another processor is passed over."""

    def __init__(self, platform_tag: str) -> None:
        super().__init__(platform_tag)
        self.platform_tag = platform_tag

    def __str__(self) -> str:
        return f"There is no CUDA for the platform {self.platform_tag!r}."
