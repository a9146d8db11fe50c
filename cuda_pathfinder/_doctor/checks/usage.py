"""Which of the chosen files something here will use. A problem in any other harms nobody."""

from collections.abc import Iterator

from ..facts import Component, Facts, File
from ..fixes.components import OWN_DISTRIBUTION
from ..fixes.pins import TOOLKIT
from ..rows import row_of

_OWN_SOURCES = ("override", "roots", "loaded", "wheel", "conda")


def cuda_components(facts: Facts) -> Iterator[tuple[str, Component]]:
    """Not a package's own libraries, such as those of RAPIDS: they are judged as that package."""
    for name, component in facts.components.items():
        if not row_of(facts.setup, name).is_of_a_package:
            yield name, component


def has_cuda(facts: Facts) -> bool:
    found = [name for name, component in cuda_components(facts) if component.chosen]
    return any(not row_of(facts.setup, name).is_driver for name in found)


def _is_from_a_wheel(facts: Facts, component: str) -> bool:
    library = facts.chosen(component, "lib")
    return library is not None and library.source == "wheel"


def _is_nvidias(distribution: str) -> bool:
    return distribution.startswith("nvidia") or distribution == TOOLKIT


def cuda_is_for_packages(facts: Facts) -> bool:
    """Whether CUDA was installed for packages such as PyTorch, none of which compiles with what it finds."""
    if any(package.compiles_kernels for package in facts.known_packages):
        return False
    # numba is often there for the CPU alone. NVVM with no NVRTC beside it can only be for numba.
    has_nvvm_alone = _is_from_a_wheel(facts, "nvvm") and not _is_from_a_wheel(facts, "nvrtc")
    if any(has_nvvm_alone if one.works_without_cuda else one.uses_cuda for one in facts.known_packages):
        return True
    return any(
        one.is_in_force
        and _is_nvidias(one.name)
        and not (_is_nvidias(one.owner) or one.owner == OWN_DISTRIBUTION)
        for one in facts.setup.requirements
    )


def is_in_use(facts: Facts, file: File) -> bool:
    """The machine's toolkit is not in use beside wheels that were installed for a framework."""
    return file.source in _OWN_SOURCES or not cuda_is_for_packages(facts)


def _is_of_a_named_toolkit(facts: Facts, file: File) -> bool:
    if file.source in ("env", "program_path"):
        return True
    # The loader's path comes before PATH in the search, and often leads to the same toolkit.
    compiler = facts.compiler_on_path
    return compiler is not None and file.root.path in (compiler.toolkit.path, compiler.linked_toolkit.path)


def a_package_runs_nvcc(facts: Facts) -> bool:
    return any(tool.runs_chosen_nvcc for package in facts.packages for tool in package.tools)


def is_checked(facts: Facts, file: File) -> bool:
    """Whoever puts a toolkit on CUDA_HOME or PATH means to build with it, whatever else is installed."""
    is_run = file == facts.chosen("nvcc", "bin") and a_package_runs_nvcc(facts)
    return is_run or is_in_use(facts, file) or _is_of_a_named_toolkit(facts, file)


def may_be_loaded(facts: Facts, library: File) -> bool:
    """A package may get one library from a toolkit that is otherwise left alone."""
    needs = (need for package in facts.packages for need in package.needs)
    return is_checked(facts, library) or any(
        need.provider and need.provider.root.path == library.root.path and need.component == library.component
        for need in needs
    )


def are_used_together(facts: Facts, first: File, second: File) -> bool:
    if first.root.installation == second.root.installation:
        return is_checked(facts, first) and is_checked(facts, second)
    return is_in_use(facts, first) and is_in_use(facts, second)
