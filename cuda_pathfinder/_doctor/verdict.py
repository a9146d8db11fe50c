"""Which of the problems count for `doctor`'s status."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from .._records import Problem
from .checks.finding import Finding
from .checks.usage import a_package_runs_nvcc
from .facts import Facts
from .fixes.steps import Fix
from .judge import judge, problem_of

_STAGES_OF_NVCC = ("nvcc", "nvvm", "ptxas")


class Waiver(NamedTuple):
    """One `--ignore`."""

    code: str
    package: str | None = None

    def covers(self, problem: Problem) -> bool:
        if problem.code != self.code:
            return False
        return self.package is None or as_on_pypi(self.package) == as_on_pypi(problem.package or "")


class Judged(NamedTuple):
    problem: Problem
    lines: list[str]  # Those of its message. A line end within one is part of a path.
    is_ignored: bool
    fix: Fix  # The steps that its actions are written from.


def as_on_pypi(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _concerns_a_target(facts: Facts, finding: Finding) -> bool:
    """A problem of the installation does if a target's need leads to its component, and to its files."""
    if finding.package or not facts.packages:
        return True
    needs = [need for package in facts.packages for need in package.needs]
    if finding.component == "driver":
        return any(package.is_distribution or package.needs for package in facts.packages)
    if finding.component in _STAGES_OF_NVCC and a_package_runs_nvcc(facts):
        return True
    names = {package.name for package in facts.packages}
    if any(package.compiles_kernels for package in facts.known_packages if package.name in names):
        return True
    folders = {os.path.dirname(need.loader_path or need.path or "") for need in needs}
    is_needed = any(need.component == finding.component for need in needs)
    return is_needed and all(
        os.path.dirname(file) in folders for file in finding.files if os.path.isabs(file)
    )


def verdict_on(facts: Facts, waivers: Sequence[Waiver] = ()) -> list[Judged]:
    verdict = []
    for finding in judge(facts):
        problem = problem_of(facts, finding)
        is_beside_the_point = facts.has_targets and not _concerns_a_target(facts, finding)
        is_waived = any(waiver.covers(problem) for waiver in waivers)
        verdict.append(Judged(problem, finding.lines, is_waived or is_beside_the_point, finding.fix))
    return verdict


def count_of(verdict: Sequence[Judged], severity: str) -> int:
    return sum(one.problem.severity == severity and not one.is_ignored for one in verdict)


def has_failed(verdict: Sequence[Judged], *, is_strict: bool) -> bool:
    return count_of(verdict, "error") > 0 or (is_strict and count_of(verdict, "warning") > 0)
