"""Files from different majors, or from releases that do not work together."""

from collections.abc import Iterator

from ..facts import Facts, File
from ..fixes.components import for_mixed, for_release
from ..fixes.packages import by_loading_first
from ..fixes.steps import merged
from ..rows import row_of
from ..versions import Version, dotted, is_below, major_of
from . import packages
from .finding import Finding, error_if
from .usage import are_used_together, cuda_components, cuda_is_for_packages, is_in_use


def _mixed_files(facts: Facts) -> Iterator[File]:
    """Each component's first file that is for another major."""
    for name, component in cuda_components(facts):
        # Few programs use a static library, and wheels seldom have one.
        kinds = [k for k in component.mixed_kinds if k != "static" or row_of(facts.setup, name).is_runtime]
        if kinds and kinds[0] in component.chosen:
            yield component.chosen[kinds[0]]


def _is_harmful(facts: Facts, file: File) -> bool:
    """A spare toolkit, or a leftover program, header or static library, harms only who asks for it."""
    row = row_of(facts.setup, file.component)
    if file.source == "override":
        return True
    # Each package gets files of its own major, and the checks of packages see to those.
    if cuda_is_for_packages(facts) or (row.is_from_cuda_12 and facts.major < 12):
        return False
    if file.kind == "lib" and file.source in ("roots", "loaded", "wheel", "conda"):
        return True
    # Kernels include the runtime's headers, and not those that declare a compiler's functions.
    if file.kind == "include":
        return row.compiles and (row.is_runtime or not row.has_library)
    return row.compiles and file.kind in ("lib", "bitcode")


def mixed_majors(facts: Facts) -> Iterator[Finding]:
    mixed = [file for file in _mixed_files(facts) if is_in_use(facts, file)]
    for is_harmful in (True, False):
        files = [file for file in mixed if _is_harmful(facts, file) == is_harmful]
        if not files:
            continue
        but = "But:" if is_harmful else "But a program that asks for one of these gets another major:"
        yield Finding(
            error_if(is_harmful),
            f"CUDA {facts.major} is in use: {facts.major_reason}. {but}",
            merged(for_mixed(facts.setup, file) for file in files),
            more_lines=[f"  {file.component} is for CUDA {file.major}: {file.path}" for file in files],
            files=[file.path for file in files],
        )


def _misfits(file: File, wanted: Version, must_be_equal: bool) -> bool:
    if not file.release or file.release[0] != major_of(wanted):
        return False  # Different majors are reported as such.
    return is_below(file.release, wanted) or (must_be_equal and is_below(wanted, file.release))


def _compare(
    facts: Facts,
    chosen: File | None,
    other: File | None,
    harm: str,
    *,
    is_fatal: bool,
    wanted: Version = (),
) -> Iterator[Finding]:
    """An older release is fatal. Where it is not, any other release is a risk, and so a warning."""
    if not chosen or not other:
        return
    wanted, subject = wanted or other.release, chosen
    rival = facts.component(chosen.component).loaded_rival
    if chosen.kind == "lib" and rival and not _misfits(chosen, wanted, not is_fatal):
        subject = rival
    if not _misfits(subject, wanted, not is_fatal):
        return
    yield Finding(
        error_if(is_fatal and are_used_together(facts, subject, other)),
        f"{subject.component} ({subject.path}) is from CUDA {dotted(subject.release)}, "
        f"{'older' if is_below(subject.release, wanted) else 'newer'} than {other.component} ({other.path}), "
        f"from {dotted(wanted)}. {harm}",
        for_release(facts.setup, subject, other, wanted)
        if subject is chosen
        else by_loading_first(chosen.path),
        subject.component,
        files=[subject.path, other.path],
    )


def linker_too_old(facts: Facts) -> Iterator[Finding]:
    yield from packages.linker_too_old(facts)
    linker = facts.chosen("nvjitlink", "lib")
    for compiler in facts.chosen("nvrtc", "lib"), facts.chosen("nvvm", "lib"):
        yield from _compare(
            facts, linker, compiler, "It cannot link code from a newer compiler.", is_fatal=True
        )
    device_library = facts.chosen("cudart", "static")
    yield from _compare(
        facts, linker, device_library, "It cannot link a newer device library.", is_fatal=True
    )
    for importer in facts.component("nvjitlink").importers:
        yield from _compare(
            facts, linker, importer.file, packages.NEWER_USER, is_fatal=True, wanted=importer.release
        )


def assembler_too_old(facts: Facts) -> Iterator[Finding]:
    ptxas, nvvm = facts.chosen("ptxas", "bin"), facts.chosen("nvvm", "lib")
    # nvcc gives ptxas the output of the NVVM beside it, and of no other.
    if ptxas and nvvm and ptxas.root.installation == nvvm.root.installation:
        yield from _compare(
            facts, ptxas, nvvm, "It cannot assemble PTX from a newer compiler.", is_fatal=True
        )


def headers_mismatch(facts: Facts) -> Iterator[Finding]:
    headers, harm = (
        facts.component("cudart").nvrtc_headers,
        "Kernels that include these headers may not compile.",
    )
    return _compare(facts, headers, facts.chosen("nvrtc", "lib"), harm, is_fatal=False)


def bitcode_mismatch(facts: Facts) -> Iterator[Finding]:
    harm = "Kernels that call its math functions may not compile."
    return _compare(facts, facts.chosen("nvvm", "bitcode"), facts.chosen("nvvm", "lib"), harm, is_fatal=False)
