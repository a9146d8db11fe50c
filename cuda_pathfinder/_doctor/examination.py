"""Makes every trial in turn, and gathers the facts with what they showed."""

from __future__ import annotations

import itertools
import platform
import re
from collections.abc import Callable
from pathlib import Path

from .. import CUDALocater
from .._interpreter import Interpreter
from .._site_folders import resolved
from .checks.trials import as_judged
from .checks.usage import is_checked, is_in_use
from .facts import Facts
from .judge import gather
from .rows import row_of
from .trials.imports import imports_under_way
from .trials.libraries import steps_for, try_libraries
from .trials.nvcc import try_nvcc
from .trials.result import Activity, Trial

_SECONDS_FOR_A_STEP = 60
_SECONDS_FOR_AN_IMPORT = 300  # A framework's first import compiles thousands of modules.


def examine(
    locater: CUDALocater,
    interpreter: Interpreter,
    targets: bool | list[str],
    facts: Facts,
    timeout: float | None,
    progress: Callable[[str], None],
) -> Facts:
    """What each import mapped corrects the packages of `facts`, which are only predicted."""
    try:
        trials = _make_trials(locater, interpreter, facts, timeout, progress)
    finally:
        progress("")
    # An import that fails for want of the driver says nothing against what else it asked for.
    judged = as_judged(facts._replace(trials=tuple(trials)))
    seen = [trial._replace(outcome=other.outcome) for trial, other in zip(trials, judged, strict=True)]
    return facts._replace(
        packages=gather(locater, targets, trials=seen).packages,
        trials=tuple(trial.without_passwords()._replace(opened=()) for trial in trials),
        is_examined=True,
        has_targets=targets is not True,
    )


def with_system(facts: Facts) -> Facts:
    libc = " ".join(platform.libc_ver()).strip()
    return facts._replace(distribution=_linux_distribution(), libc=libc or None)


def with_image(facts: Facts, sysroot: str) -> Facts:
    """This machine's system and rights say nothing of it."""
    image = Path(sysroot).resolve()
    release = resolved(image, image / "etc/os-release")
    text = release.read_text("utf-8", "replace") if release.is_file() else ""
    name = re.search(r"""^PRETTY_NAME=["']?([^"'\r\n]*)""", text, re.MULTILINE)
    setup = facts.setup._replace(is_read_only=False)
    return facts._replace(setup=setup, image=str(image), distribution=name[1] if name else None, libc=None)


def _linux_distribution() -> str | None:
    try:
        return platform.freedesktop_os_release()["PRETTY_NAME"]
    except (OSError, UnicodeError):
        return None


def _make_trials(
    locater: CUDALocater,
    interpreter: Interpreter,
    facts: Facts,
    timeout: float | None,
    progress: Callable[[str], None],
) -> list[Trial]:
    # Importing its package is the fair trial of a package's own library.
    libraries = {
        name: library.path
        for name in facts.components
        if (library := facts.chosen(name, "lib"))
        and not (library.is_bundled or row_of(facts.setup, name).is_of_a_package)
    }
    steps = steps_for(locater, libraries)
    nvcc = facts.chosen("nvcc", "bin")
    compilers = [nvcc.path] if nvcc and is_checked(facts, nvcc) else []
    packages = [*facts.packages, *(named.package for named in facts.named_without_cuda)]
    importable = [package for package in packages if package.modules]
    numbers = itertools.count(1)

    def announce(action: Activity, name: str) -> None:
        progress(f"[{next(numbers)}/{len(steps) + len(compilers) + len(importable)}] {action} {name}")

    # A framework's NVRTC is never given the headers of a toolkit that happens to be there.
    headers = filter(None, [facts.chosen("cudart", "include"), facts.chosen("cccl", "include")])
    header_owners = [file.component for file in headers if is_in_use(facts, file)]
    with imports_under_way(locater, interpreter, importable, timeout or _SECONDS_FOR_AN_IMPORT) as imports:
        trials = try_libraries(locater, steps, header_owners, timeout or _SECONDS_FOR_A_STEP, announce)
        for compiler in compilers:
            announce("compile", "nvcc")
            trials.append(try_nvcc(compiler, timeout or _SECONDS_FOR_A_STEP))
        for package, trial in zip(importable, imports, strict=True):
            announce("import", package.name)
            trials.append(trial.result())
    return trials
