"""A component's row in the catalog, which `src/catalog/catalog.h` explains. No report keeps it."""

import functools
from typing import NamedTuple

from .. import _core
from .codec import read
from .facts import Setup
from .versions import Version


class Row(NamedTuple):
    is_toolkit: bool = False
    is_driver: bool = False
    is_of_a_package: bool = False
    suits_any_major: bool = False
    is_runtime: bool = False
    compiles: bool = False
    has_library: bool = False
    is_numbered_as_cuda: bool = False
    package_is_numbered_as_cuda: bool = False
    soname_is_major: bool = False
    conda_splits_dev: bool = False
    has_no_old_wheel: bool = False
    is_from_cuda_12: bool = False
    wheel_dirs: tuple[str, ...] = ()
    wheel: str | None = None
    wheel_ending: str = ""
    other_wheels: tuple[str, ...] = ()
    twin_wheel: str | None = None
    old_wheel: str | None = None
    wheel_partners: tuple[str, ...] = ()
    first_wheel: Version = ()
    wheel_statics: Version = ()
    conda: str | None = None


def row_of(setup: Setup, component: str) -> Row:
    """It is empty for a caller's own component, and for a name that this release does not know."""
    if component in setup.own_components or not component.isidentifier():
        return Row()
    return _built_in_row(component)


@functools.lru_cache(maxsize=256)
def _built_in_row(component: str) -> Row:
    return read(Row, _core.catalog_row(component))
