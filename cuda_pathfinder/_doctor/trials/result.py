"""One thing that `doctor` tried, and how it went."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Literal, NamedTuple

Activity = Literal["load", "start", "compile", "link", "import", "run"]
Outcome = Literal["ok", "failed", "crashed", "hung", "skipped"]

_MAX_LOG_LINES = 8
_PASSWORD = re.compile(r"(?<=://)[^\s/]+@")


class Request(NamedTuple):
    """A CUDA library that a process asked its loader for; or any other that is linked and was not found."""

    name: str
    opener: str | None = None  # None for Python code.
    path: str | None = None  # The file that it got.
    is_linked: bool = False
    is_outlived: bool = False  # It got no file, and its process went on to load something else.


class Trial(NamedTuple):
    action: Activity
    component: str  # For an import, the package; for a run, the program.
    outcome: Outcome
    summary: str
    log: str = ""  # What the library or the compiler wrote.
    # The messages behind a failed import's own, down to the first cause. A group gives a chain a member.
    causes: tuple[tuple[str, ...], ...] = ()
    has_driver: bool = False  # The loader gave the driver to a child whose import had failed.
    release: tuple[int, ...] = ()  # That which a driver says it runs.
    driver_error: int | None = None  # The code with which a driver refused to start.
    gpus: tuple[int, ...] | None = None  # The architecture of each that a driver sees, once started.
    mapped: Mapping[str, str] = MappingProxyType({})  # The file that an import got for each need.
    is_hooked: bool = False  # The import was made under `enable` or `run`.
    surprises: tuple[str, ...] = ()  # A sentence for each file that is not the one predicted.
    is_watched: bool = False  # The loader's log was read, and gave the rest.
    is_log_cut_short: bool = False
    requests: tuple[Request, ...] = ()  # Those that failed come first.
    opened: tuple[str, ...] = ()  # All files that it asked for by their paths. No report keeps these.

    @property
    def detail(self) -> str:
        return "\n".join(
            filter(None, [self.summary, *self._cause_lines(), *self.surprises, self.log])
        ).strip()

    @property
    def went_wrong(self) -> bool:
        return self.outcome in ("failed", "crashed", "hung")

    def _cause_lines(self) -> list[str]:
        messages = dict.fromkeys(message for chain in self.causes for message in chain)
        return [f"Caused by {message}" for message in messages]

    def lines(self, start: str) -> list[str]:
        """For a problem's message. A compiler's first words tell the most, and a crash's last."""
        log = [line for line in self.log.split("\n") if line.strip()]
        summary = (start + self.summary).split("\n")[:_MAX_LOG_LINES]
        causes = [line.partition("\n")[0] for line in self._cause_lines()[-_MAX_LOG_LINES:]]
        return (
            summary + causes + (log[:_MAX_LOG_LINES] if self.outcome == "failed" else log[-_MAX_LOG_LINES:])
        )

    def without_passwords(self) -> "Trial":
        """An error may quote an index's or a proxy's URL, and a report is passed on to strangers."""
        return self._replace(
            summary=_without_password(self.summary),
            log=_without_password(self.log),
            causes=tuple(tuple(map(_without_password, chain)) for chain in self.causes),
        )


def _without_password(text: str) -> str:
    return _PASSWORD.sub("****@", text)
