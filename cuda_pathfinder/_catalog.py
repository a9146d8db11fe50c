"""What the catalog says of a component, found or not."""

from __future__ import annotations

from typing import Literal

from . import Component, CUDALocater, _core

Kind = Literal["lib", "bin", "include", "static", "bitcode"]
KINDS: tuple[Kind, ...] = ("lib", "bin", "include", "static", "bitcode")


def kinds_of(component: Component) -> list[Kind]:
    facts = _core.describe(component)
    return [kind for kind in KINDS if facts[kind]]


def is_driver(component: Component) -> bool:
    """Whether it comes with the driver, as NVML does."""
    return _core.describe(component)["group"] == "driver"


def is_of_a_package(component: Component) -> bool:
    """Whether it serves one family of Python packages, as the libraries of RAPIDS do."""
    return _core.describe(component)["group"] == "package"


def owner_of_file(locater: CUDALocater, name: str) -> Component | None:
    """People also know a component by one of its files: cublasLt, libcudart.so.13, libdevice."""
    for component in locater:
        facts = _core.describe(component)
        if any(_stem(name) == _stem(file) for kind in KINDS for file in facts[kind]):
            return component
    return None


def _stem(file_name: str) -> str:
    return file_name.lower().removeprefix("lib").partition(".")[0]
