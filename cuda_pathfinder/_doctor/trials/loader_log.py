"""Has glibc's loader write down each request of some processes, and reads that as it is written."""

from __future__ import annotations

import functools
import os
import platform
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ... import CUDALocater, _core
from .result import Request, Trial

MAX_UNREAD_BYTES = 64 << 20  # Of one process's log. The rest is dropped, and the trial says so.
MAX_REQUESTS = 1000
MAX_OPENED = 20_000
_CHUNK_BYTES = 1 << 20
_KEPT_BYTES = 16 << 20  # A log that has been read this far is emptied.

_EVENT = re.compile(
    rb"^ *(?P<pid>\d+):\t(?:"
    rb"  trying file=(?P<tried>.*)"
    rb"|file=(?P<name>.*) \[\d+\];  (?P<how>needed|dynamically loaded) by (?P<opener>.*) \[\d+\]"
    rb"|file=.* \[\d+\];  (?P<mapped>generating link map)"
    rb"|opening file=.*)$",
    re.MULTILINE,
)
_CALLERS_FOR_PYTHON = ("_ctypes.", "_cffi_backend.")
_STANDARD_MODULES = "/lib-dynload/"  # Python may import these just to print a traceback.


def can_watch() -> bool:
    return platform.libc_ver()[0] == "glibc"


class _ProcessLog:
    """The file of one process, to which those that it forks write too."""

    def __init__(self) -> None:
        self.offset = 0
        self.searches: dict[bytes, Request] = {}  # By pid. Until one ends, `path` is the file last tried.
        self.files_opened = 0
        self.failures: dict[Request, int] = {}  # With the count of those when it last failed.
        self.libraries_got: set[str] = set()


class LoaderLog:
    def __init__(self, locater: CUDALocater, folder: str) -> None:
        self.variables = {"LD_DEBUG": "libs,files", "LD_DEBUG_OUTPUT": os.path.join(folder, "log")}
        self._folder = Path(folder)
        self._owner_of = functools.lru_cache(4096)(functools.partial(_core.library_owner, locater))
        self._processes: dict[Path, _ProcessLog] = {}
        self._requests: dict[Request, int] = {}
        self._opened: dict[str, None] = {}
        self._is_watched = self._is_cut_short = False

    def read(self, *, is_last: bool = False) -> None:
        """Takes in what has been written since, and removes the files of the processes that have ended."""
        for file in self._folder.glob("log.*"):
            has_ended = is_last or not os.path.exists(f"/proc/{file.suffix[1:]}")
            process = self._processes.setdefault(file, _ProcessLog())
            with suppress(OSError):  # Another user's, or the program has cleared its temporary folder.
                self._read_file(file, process)
                if has_ended:
                    file.unlink()
            if has_ended:
                self._close(self._processes.pop(file))

    def added_to(self, trial: Trial) -> Trial:
        self.read(is_last=True)
        return trial._replace(
            is_watched=self._is_watched,
            is_log_cut_short=self._is_cut_short,
            requests=tuple(sorted(self._requests, key=lambda request: request.path is not None)),
            opened=tuple(self._opened),
        )

    def _read_file(self, file: Path, process: _ProcessLog) -> None:
        self._is_watched = True
        size = file.stat().st_size
        if size == process.offset:
            return
        end = min(size, process.offset + MAX_UNREAD_BYTES)
        with file.open("r+b") as stream:
            while process.offset < end:
                chunk = os.pread(stream.fileno(), _CHUNK_BYTES, process.offset)
                whole_lines = chunk.rfind(b"\n") + 1
                if not whole_lines:
                    break
                process.offset += whole_lines
                for event in _EVENT.finditer(chunk, 0, whole_lines):
                    self._take(process, event)
            if size > _KEPT_BYTES:
                self._is_cut_short |= os.fstat(stream.fileno()).st_size > process.offset
                stream.truncate(0)  # The loader appends, so it goes on from the start.
                process.offset = 0
                process.searches.clear()

    def _take(self, process: _ProcessLog, event: re.Match[bytes]) -> None:
        search = process.searches.pop(event["pid"], None)
        if event["tried"] is not None:
            if search:
                process.searches[event["pid"]] = search._replace(path=os.fsdecode(event["tried"]))
            return
        if search and event["mapped"] and not os.path.isfile(search.path or ""):
            # The file is gone, or its path is from a working folder that the log does not tell.
            process.libraries_got.add(self._library_of(search))
            self._is_cut_short |= self._owner_of(os.path.basename(search.name)) is not None
        elif search:
            self._end_search(process, search, is_loaded=event["name"] is None)
        if event["name"] is not None:
            self._start_search(process, event)

    def _start_search(self, process: _ProcessLog, event: re.Match[bytes]) -> None:
        name, opener = os.fsdecode(event["name"]), os.fsdecode(event["opener"])
        is_path = os.sep in name
        if is_path and len(self._opened) < MAX_OPENED:
            self._opened[os.path.abspath(name)] = None
        is_linked = event["how"] == b"needed"
        if is_path and not is_linked and _STANDARD_MODULES not in name:
            process.files_opened += 1
        if not (is_linked or self._owner_of(os.path.basename(name))):
            return
        is_python = not os.path.isabs(opener) or os.path.basename(opener).startswith(_CALLERS_FOR_PYTHON)
        process.searches[event["pid"]] = Request(
            name, None if is_python else opener, name if is_path else None, is_linked
        )

    def _end_search(self, process: _ProcessLog, search: Request, *, is_loaded: bool) -> None:
        """A search that ends at a file and loads nothing has only asked whether that was loaded."""
        is_found = search.path is not None and os.path.isfile(search.path)
        if search.path and is_found and (is_loaded or search.is_linked):
            process.libraries_got.add(self._library_of(search))
            if self._owner_of(os.path.basename(search.name)):
                self._keep(self._requests, search._replace(path=os.path.abspath(search.path)))
        elif not is_found and os.sep not in search.name:
            self._keep(process.failures, search._replace(path=None), process.files_opened)

    def _close(self, process: _ProcessLog) -> None:
        """A name that was not found is no problem if the process then got another spelling of it."""
        for search in process.searches.values():
            self._end_search(process, search, is_loaded=False)
        for failure, files_opened in process.failures.items():
            if self._library_of(failure) not in process.libraries_got:
                self._keep(self._requests, failure._replace(is_outlived=files_opened < process.files_opened))

    def _library_of(self, request: Request) -> str:
        name = os.path.basename(request.name)
        owner = self._owner_of(name)
        return owner[1] if owner else name

    def _keep(self, requests: dict[Request, int], request: Request, moment: int = 0) -> None:
        if len(requests) < MAX_REQUESTS:
            requests[request] = moment
        elif request not in requests:
            self._is_cut_short = True


@contextmanager
def loader_log(locater: CUDALocater) -> Iterator[LoaderLog]:
    with tempfile.TemporaryDirectory(prefix="cuda-pathfinder-", ignore_cleanup_errors=True) as folder:
        yield LoaderLog(locater, folder)
