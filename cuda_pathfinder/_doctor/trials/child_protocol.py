"""The child's end of `process.Child`. Run as a program, it tries one package's import.

Any Python may run it so, with or without this package: it keeps to the standard library of 3.8.
"""

from __future__ import annotations

import ctypes
import faulthandler
import json
import os
import sys
import traceback
import warnings
from collections.abc import Callable

_DRIVER = "nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1"
_ALIAS = "/cuda-pathfinder-alias-"  # The hook's library of no code, which only lends a name.
_MAX_ERRORS = 50
_MAX_MESSAGE = 2000


def _crash_quietly() -> None:
    """No core file in the user's folder, and no dialogue box that waits for a click."""
    if sys.platform == "win32":
        ctypes.WinDLL("kernel32").SetErrorMode(0x8003)
    else:
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def serve(answer: Callable[..., dict[str, object]]) -> None:
    # What a library prints must not get among the answers, nor may it read the requests.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    printed = os.dup(2)  # A step may close or move its own.
    _crash_quietly()
    warnings.simplefilter("ignore")
    server = os.getpid()
    for line in requests:
        seconds, separator, *arguments = json.loads(line)
        os.write(printed, separator.encode())
        # The parent ends a step that hangs. This is for when the parent is gone.
        faulthandler.dump_traceback_later(seconds + 5, exit=True)
        result = answer(*arguments)
        if os.getpid() != server:  # The step forked, and the copy must not answer too.
            break
        faulthandler.cancel_dump_traceback_later()
        print("\n" + json.dumps(result), file=answers, flush=True)
    os._exit(0)


def _file_loaded_as(name: str) -> str | None:
    """The loader's own word, since a process may hold several files of one name."""
    if sys.platform == "win32":
        kernel32, path = ctypes.WinDLL("kernel32"), ctypes.create_unicode_buffer(32768)
        kernel32.GetModuleHandleW.restype = ctypes.c_void_p
        module = kernel32.GetModuleHandleW(name)
        return (
            path.value
            if module and kernel32.GetModuleFileNameW(ctypes.c_void_p(module), path, len(path))
            else None
        )
    try:
        # glibc's handle is its link_map, whose second field is the file's name.
        link_map = ctypes.CDLL(name, os.RTLD_NOLOAD)._handle
    except OSError:
        return None
    return os.path.abspath(os.fsdecode(ctypes.cast(link_map, ctypes.POINTER(ctypes.c_char_p))[1]))


def _has_driver() -> bool:
    try:
        ctypes.CDLL(_DRIVER)
    except (OSError, UnicodeError):  # ctypes fails on its own message where a path is not UTF-8.
        return False
    return True


def _message_of(error: BaseException) -> str:
    """A syntax error's indented source comes before the message, and an error's notes come after."""
    entries = traceback.format_exception_only(type(error), error)
    message = next(entry for entry in entries if not entry.startswith(" ")).strip()
    if len(message) > _MAX_MESSAGE:
        return f"{message[: _MAX_MESSAGE // 2]} ... {message[-_MAX_MESSAGE // 2 :]}"
    return message


def _errors_behind(error: BaseException) -> list[BaseException]:
    """A group's members, or else the cause. `from None` hides a context, which is the cause all the same."""
    if any(kind.__name__ == "BaseExceptionGroup" for kind in type(error).__mro__):  # Or its backport's.
        return list(error.exceptions)  # type: ignore[attr-defined]
    cause = error.__context__ if error.__cause__ is None else error.__cause__
    return [] if cause is None else [cause]


def _cause_chains(error: BaseException) -> list[list[str]]:
    """The messages on each way from the error down to a first cause. A way is cut where the bound is met."""
    finished, waiting = [], [[error]]
    room = _MAX_ERRORS
    while waiting:
        chain = waiting.pop(0)
        behind = [each for each in _errors_behind(chain[-1]) if id(each) not in map(id, chain)]
        waiting += [[*chain, each] for each in behind[:room]]
        if not behind or len(behind) > room:
            finished.append([_message_of(each) for each in chain[1:]])
        room = max(0, room - len(behind))
    return finished


def _try_import(path: list[str], modules: list[str]) -> dict[str, object]:
    sys.path[:] = path
    # The log is of this process alone. A program that the import starts is left as it is.
    os.environ.pop("LD_DEBUG", None)
    try:
        for module in modules:
            __import__(module)
    except BaseException as error:
        return {"outcome": "failed", "summary": _message_of(error), "causes": _cause_chains(error)}
    return {"outcome": "ok", "summary": ""}


def _describe(libraries: list[str], has_failed: bool) -> dict[str, object]:
    mapped = {name: _file_loaded_as(name) for name in libraries}
    return {
        "outcome": "ok",
        "summary": "",
        "mapped": {name: file for name, file in mapped.items() if file and _ALIAS not in file},
        "has_driver": has_failed and _has_driver(),
        "is_hooked": any(getattr(finder, "cures", False) is True for finder in sys.meta_path),
    }


if __name__ == "__main__":
    serve(lambda step, *arguments: (_try_import if step == "import" else _describe)(*arguments))
