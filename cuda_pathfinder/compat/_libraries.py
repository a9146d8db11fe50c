"""`load_nvidia_dynamic_lib`."""

import sys

from .. import _core
from .._core import CUDALocater, LoadError, NotFoundError
from ._errors import DynamicLibNotAvailableError, DynamicLibNotFoundError, DynamicLibUnknownError
from ._found_via import ALREADY_LOADED, found_via
from ._library_names import KNOWN_LIBRARIES, LIBRARIES, MAIN_LIBRARIES
from ._memory import new_memory, remembered, snapshots
from ._records import LoadedDL

# Also those that were loaded for another library's sake, which must not pass for loaded from elsewhere.
_loaded: dict[str, LoadedDL] = new_memory()


@remembered
def load_nvidia_dynamic_lib(libname: str) -> LoadedDL:
    """Loads a library with global symbols, after what it needs. Never close the handle.

    Raises `DynamicLibNotFoundError` if it is missing or will not load.
    """
    if libname in _loaded:
        return _loaded[libname]
    if libname not in KNOWN_LIBRARIES:
        names = ", ".join(sorted(LIBRARIES))
        raise DynamicLibUnknownError(f"There is no library named {libname!r}. Use one of: {names}.")
    if libname not in LIBRARIES:
        raise DynamicLibNotAvailableError(f"NVIDIA does not build {libname} for this platform.")
    try:
        return snapshots.ask(LIBRARIES[libname], lambda locater: _load(locater, libname, ()))
    except (NotFoundError, LoadError) as error:
        # Callers that can do without a library catch only this, also when a dependency is what is missing.
        missing = DynamicLibNotFoundError(str(error))
        missing.component, missing.fix = error.component, error.fix
        raise missing from None


def _load(locater: CUDALocater, name: str, needed_by: tuple[str, ...]) -> LoadedDL:
    if name in _loaded:
        return _loaded[name]
    component = locater[LIBRARIES[name]]
    if component.name == "cutensor":
        _refuse_another_major(locater, component.name)
    location = component.locate("lib")
    for need in _linked_names(locater, component.file(name) if location else None):
        if need not in needed_by:
            _load(locater, need, (*needed_by, name))
    library = component.load(None if name in MAIN_LIBRARIES else name, global_symbols=True)
    if location is None or library.already_loaded:
        return _loaded.setdefault(name, LoadedDL(library.path, True, library.handle, ALREADY_LOADED))
    label = found_via(locater, component.name, "lib", location)
    kept = _loaded.setdefault(name, LoadedDL(library.path, False, library.handle, label))
    # Another thread may have found this very load in place, and been quicker to record it.
    kept.was_already_loaded_from_elsewhere, kept.found_via = False, label
    return kept


def _linked_names(locater: CUDALocater, path: str | None) -> list[str]:
    """Those of its links that `load()` would meet with this locater's own answers. Never the driver."""
    names = []
    for need in _core.dependencies(locater, path) if path else ():
        component, name = _core.library_owner(locater, need["name"]) or ("", "")
        is_wanted = need["linked"] and need["path"] and name in LIBRARIES and component != "driver"
        if is_wanted and locater[component].file(name) == need["path"]:
            names.append(name)
    return names


def _refuse_another_major(locater: CUDALocater, component: str) -> None:
    """`import cupy` tries cuTENSOR in case it is wanted later. That is no reason to mix, or to warn."""
    from .._namespaces import is_being_imported

    places = locater[component].candidates("lib") if is_being_imported(sys.modules.get("cupy")) else []
    if places and all(place.cuda_major not in (None, locater.cuda_major) for place in places):
        from .._doctor.fixes.messages import fix_for_missing

        raise NotFoundError(
            f"{places[0].paths[0]} is for CUDA {places[0].cuda_major}, not {locater.cuda_major}. "
            f"To install one that fits: {fix_for_missing(locater[component], 'lib').line}"
        )
