"""The locater that answers `compat`'s questions.

There is no lock: two threads at worst take two equal snapshots, and a fork finds nothing held.
"""

from .. import _core
from .._core import CUDALocater

TYPE_CHECKING = False  # `typing` is slow to import.
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    _Answer = TypeVar("_Answer")


class _Snapshots:
    def __init__(self) -> None:
        self.stated_major: int | None = None
        self._answered_major: int | None = None
        self._locater: CUDALocater | None = None

    def state_major(self, major: int | None) -> None:
        if major and self._answered_major not in (None, major):
            raise _core.ConflictError(
                f"compat cannot be installed for CUDA {major}: it has already given files for CUDA "
                f"{self._answered_major}. Call install() before any of its other functions."
            )
        self.stated_major = major
        self._locater = None

    def forget(self) -> None:
        self._locater = self._answered_major = None

    def ask(self, component: str, question: "Callable[[CUDALocater], _Answer]") -> "_Answer":
        """A miss, which is None or NotFoundError, is believed only from a new snapshot, and is not kept."""
        locater = self._locater
        if locater is not None:
            try:
                answer = self._ask(locater, component, question)
                if answer is not None:
                    return answer
            except _core.NotFoundError:
                pass
        return self._ask(self._new_locater(), component, question)

    def _ask(
        self, locater: CUDALocater, component: str, question: "Callable[[CUDALocater], _Answer]"
    ) -> "_Answer":
        self._locater = None
        answer = question(locater)
        if answer is not None:
            self._locater = locater
            if _core.describe(locater[component])["follows_cuda_major"]:
                self._answered_major = locater.cuda_major
        return answer

    def _new_locater(self) -> CUDALocater:
        locater = _core.locater_for_callers(self.stated_major)
        # Callers go on using the files that they were given, whatever has been installed since.
        if self._answered_major and locater.cuda_major != self._answered_major:
            return _core.locater_for_callers(self._answered_major)
        return locater


snapshots = _Snapshots()
