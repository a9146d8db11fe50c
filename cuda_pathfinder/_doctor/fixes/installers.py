"""What each installer calls a component's files. Each function gives None where it has no such package."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..compatibility import FIRST_UNIFIED_MAJOR, OLDEST_MAJOR, RELEASES, first_version_without, targets
from ..facts import Kind, Requirement, Root, Setup
from ..rows import Row, row_of
from ..versions import Version, agree, allows_some, dotted, is_below, is_older, major_of
from .package_names import name_row_for
from .pins import TOOLKIT, joint_specifier, pins_on, toolkit_pins
from .steps import Command, Installer, Verb, Wanted

_PYTORCHS_OWN = ("torch", "torchvision", "torchaudio")
_PYTORCHS_INDEX = "https://download.pytorch.org/whl"
_NOT_OF_WHEELS = ("conda", "rpm", "debian", "dpkg")


class Order(NamedTuple):
    """Some files to get."""

    component: str
    kind: Kind
    cuda: Version  # The major, with the minor if that matters. It is never unknown.
    like: Root | None = None  # An installation of the user's; None for pip.
    verb: Verb = "install"
    is_strict: bool = False  # No other release will do.
    specifier: str = ""  # What the caller requires.
    pin: Requirement | None = None  # That of the package which it is for.
    number: Version = ()  # That in the SONAME which is wanted.
    wheel: str | None = None  # Where the row's usual one does not have the file.


def _syncing_tool(setup: Setup) -> str | None:
    """A tool that would take back what pip does here."""
    installers = {distribution.installer.partition(" ")[0] for distribution in setup.distributions.values()}
    return (
        "pixi"
        if setup.pixi_manifest
        else next((name for name in ("poetry", "pdm") if name in installers), None)
    )


def _pixi_command(setup: Setup, installer: Installer, verb: Verb, wanted: Sequence[Wanted]) -> Command:
    command = Command(verb, installer, tuple(wanted), prefix=setup.pixi_manifest)
    if verb == "reinstall":
        names = tuple(Wanted(one.package) for one in wanted)
        return command._replace(wanted=names, options=("--environment", setup.pixi_environment))
    if setup.pixi_environment == "default":
        return command
    return command._replace(
        note=f"the next pixi run --environment {setup.pixi_environment} installs it there"
    )


def python_command(setup: Setup, verb: Verb, *wanted: Wanted) -> Command:
    # What is only installed into a project's environment is gone after the next sync.
    if verb == "install" and setup.uv_project:
        options = ("--dev",) if setup.is_bare_workspace else ()
        return Command(verb, "uv-project", wanted, prefix=setup.uv_project, options=options)
    if verb == "install" and setup.pdm_project:
        return Command(verb, "pdm", wanted, prefix=setup.pdm_project)
    if verb == "install" and setup.pixi_manifest:
        return _pixi_command(setup, "pixi-pypi", verb, wanted)
    tool, note = _syncing_tool(setup), None
    if tool and verb in ("install", "remove"):
        note = f"to make this last, also {'add' if verb == 'install' else verb} them with {tool}"
    if setup.uv_environment:
        # uv links files from its cache, so one that is damaged here is damaged there too.
        options = ("--no-cache",) if verb == "reinstall" else ()
        return Command(verb, "uv", wanted, prefix=setup.uv_environment, note=note, options=options)
    command = Command(verb, "pip", wanted, program=setup.python, note=note, lacks_pip=setup.lacks_pip)
    return command._replace(is_forbidden=setup.is_externally_managed)


def _has_wheel(setup: Setup, row: Row, order: Order) -> bool:
    major = order.cuda[0]
    if name_row_for(setup, "pypi", order.component, order.kind, order.cuda) or major < major_of(
        row.first_wheel
    ):
        return False
    if major < FIRST_UNIFIED_MAJOR and row.has_no_old_wheel and order.kind != "include":
        return False
    if major < FIRST_UNIFIED_MAJOR and row.old_wheel and order.kind == "bin":
        return False  # The wheel that it shared up to CUDA 12 lacks its programs.
    if order.kind == "static" and not row.wheel_statics:
        return setup.is_windows  # There it may have an import library.
    return order.kind != "static" or not is_older(order.cuda, row.wheel_statics)


def wheel_name(setup: Setup, order: Order) -> str | None:
    if order.wheel:
        return order.wheel
    row, major = row_of(setup, order.component), order.cuda[0]
    is_old = major < FIRST_UNIFIED_MAJOR
    name = row.old_wheel if is_old and row.old_wheel else row.wheel
    if order.verb == "reinstall" and order.like:
        by_folder = dict(entry.split("=") for entry in row.other_wheels)
        name = by_folder.get(setup.file_name(order.like.path), name)
    if not name or not _has_wheel(setup, row, order):
        return None
    has_suffix = not row.suits_any_major and (is_old or not row.is_toolkit)
    return f"{name}-cu{major}{row.wheel_ending}" if has_suffix else name


def _release_to_hold(row: Row, order: Order) -> Version:
    """The release or the major to hold a wheel to, where its version tells either."""
    major = order.cuda[0]
    # CUDA 11's wheels exist for few of its releases.
    has_release = len(order.cuda) > 1 and major > OLDEST_MAJOR and not is_below(order.cuda, row.first_wheel)
    if row.is_numbered_as_cuda and has_release:
        return order.cuda
    if row.is_numbered_as_cuda or row.package_is_numbered_as_cuda:
        return () if major < FIRST_UNIFIED_MAJOR else (major,)
    return () if row.is_toolkit else order.number[:1]


def _partner_orders(setup: Setup, order: Order) -> list[Order]:
    """nvcc runs the NVVM and reads the crt headers that lie beside it, though its wheel takes any."""
    names = row_of(setup, order.component).wheel_partners
    return [Order(name, "include", order.cuda, is_strict=order.is_strict) for name in names]


def _as_the_toolkit_pins(setup: Setup, order: Order, wheel: str) -> list[Wanted]:
    pins, toolkit = toolkit_pins(setup, wheel), setup.distributions.get(TOOLKIT)
    if not pins or not toolkit:
        return []
    release = tuple(
        int(part) for part in toolkit.version.split(".")[:2] if part.isdecimal() and len(part) < 9
    )
    if not agree(release, order.cuda if order.is_strict else order.cuda[:1]):
        return []
    partners = [wheel_name(setup, partner) for partner in _partner_orders(setup, order)]
    pinned = {one.name for one in setup.requirements if one.name in {pin.name for pin in pins}}
    free = {name for name in pinned if not pins_on(setup, name)}
    moved = [
        p for p in pins[1:] if p.name in free and (p.name not in setup.distributions or p.name in partners)
    ]
    return [Wanted(pin.name, specifier=pin.specifier) for pin in (pins[0], *moved)]


def _linker_ceiling(setup: Setup, order: Order) -> str:
    """cuSPARSE will not load beside an nvJitLink from an earlier release, and cuSOLVER links to it."""
    linker = setup.baseline.linker
    if not linker or linker.root.layout != "wheel" or linker.release not in RELEASES:
        return ""
    release = RELEASES[linker.release]
    below = {"cusparse": release.cusparse_below, "cusolver": release.cusolver_below}.get(order.component)
    return f"<{below}" if below and linker.release[0] == order.cuda[0] else ""


def pins_for(setup: Setup, order: Order, wheel: str) -> list[Requirement]:
    own = [order.pin] if order.pin and order.pin.name == wheel else []
    return pins_on(setup, wheel) + own


def _for_the_gpus(setup: Setup, order: Order, wanted: Wanted) -> Wanted:
    """Stays below a version that has dropped one of the GPUs, where any such version will do."""
    ceiling = first_version_without(order.component, setup.gpus)
    if not ceiling or order.verb != "install" or not all(targets(order.cuda[:1], gpu) for gpu in setup.gpus):
        return wanted
    specifier = ",".join(filter(None, [wanted.specifier, f"<{dotted(ceiling)}"]))
    return wanted._replace(specifier=specifier) if allows_some(specifier, order.number[:1]) else wanted


def _wanted(setup: Setup, order: Order, wheel: str) -> list[Wanted]:
    if order.verb == "reinstall" and wheel in setup.distributions:
        return [as_installed(setup, wheel)]
    release = _release_to_hold(row_of(setup, order.component), order)
    pinned = joint_specifier(pins_for(setup, order, wheel))
    if order.specifier:
        return [Wanted(wheel, release, ",".join(filter(None, [order.specifier, pinned])))]
    if pinned:
        return [Wanted(wheel, release if order.is_strict and "==" not in pinned else (), pinned)]
    by_toolkit = _as_the_toolkit_pins(setup, order, wheel) if order.verb == "install" else []
    return by_toolkit or [Wanted(wheel, release, _linker_ceiling(setup, order))]


def as_installed(setup: Setup, name: str) -> Wanted:
    """The same release from the same place. Under its name an index may have a stranger's package."""
    installed = setup.distribution(name)
    wanted = Wanted(name, specifier=f"=={installed.version}" if installed.version else "")
    again, build = f"install {name} {installed.version} again", installed.version.partition("+")[2]
    if installed.installer in _NOT_OF_WHEELS:
        return wanted._replace(instead=f"{again}, from the {installed.installer} package that holds it")
    if installed.url_is_its_wheel:
        return wanted._replace(url=installed.url)
    if installed.url:
        return wanted._replace(instead=f"{again}, from {installed.url}")
    if name in _PYTORCHS_OWN and re.fullmatch(r"cu\d+|cpu", build):
        return wanted._replace(index_url=f"{_PYTORCHS_INDEX}/{build}")
    if build:
        return wanted._replace(instead=f"{again}, from where it came: PyPI has no version with a + in it")
    return wanted


def conda_as_installed(setup: Setup) -> dict[str, Wanted]:
    """Each package of the interpreter's environment, held to its version and its build."""
    packages = setup.conda_packages.items()
    return {name: Wanted(name, specifier=f"={version}={build}") for name, (version, build) in packages}


def pip_command(setup: Setup, order: Order) -> Command | None:
    wheel, row = wheel_name(setup, order), row_of(setup, order.component)
    if not wheel:
        return None
    twin = f"{row.twin_wheel}-cu{order.cuda[0]}{row.wheel_ending}"
    if row.twin_wheel and twin in setup.distributions:
        wheel = twin
    own, *others = _wanted(setup, order, wheel)
    command = python_command(setup, order.verb, _for_the_gpus(setup, order, own), *others)
    if order.verb != "install":
        return command
    for partner in _partner_orders(setup, order):
        other = wheel_name(setup, partner)
        if row_of(setup, partner.component).is_numbered_as_cuda:
            must_be_held = len(order.cuda) > 1
        else:
            must_be_held = other not in setup.distributions and bool(_linker_ceiling(setup, partner))
        if other and must_be_held:
            command = command.wanting(_wanted(setup, partner, other))
    return command


def conda_command(setup: Setup, order: Order) -> Command | None:
    row = row_of(setup, order.component)
    named = name_row_for(setup, "conda", order.component, order.kind, order.cuda)
    names = named.packages if named else row.conda
    if not names:
        return None
    if not named and row.conda_splits_dev and order.kind != "lib":
        # For Windows the import libraries count as static, and come with the headers.
        names += "-static" if order.kind == "static" and not setup.is_windows else "-dev"
    wanted = [_for_the_gpus(setup, order, Wanted(name, specifier=order.specifier)) for name in names.split()]
    if not row.suits_any_major:
        wanted.append(Wanted("cuda-version", order.cuda))
    if order.verb == "reinstall" and order.like and order.like.path == setup.prefix:
        # The files of cuda-cudart are in cuda-cudart_linux-64.
        installed = conda_as_installed(setup).values()
        own = [one for one in installed if {one.package, one.package.partition("_")[0]} & set(names.split())]
        wanted = own or wanted
    return in_conda(setup, order.verb, wanted, order.like)


def in_conda(setup: Setup, verb: Verb, wanted: Sequence[Wanted], root: Root | None) -> Command:
    """With the tool that made that root, or else in the active environment."""
    if not root or root.layout != "conda":
        return Command(verb, "conda", tuple(wanted))
    if root.path == setup.prefix and setup.pixi_manifest:
        return _pixi_command(setup, "pixi", verb, wanted)
    program = next((name for name in ("micromamba", "mamba") if root.made_by.startswith(name)), None)
    return Command(verb, "conda", tuple(wanted), program, root.path)


def _system_package(setup: Setup, order: Order, release: Version) -> str | None:
    row = row_of(setup, order.component)
    if named := name_row_for(setup, "system", order.component, order.kind, release):
        return named.packages
    if not row.conda_splits_dev or order.kind == "lib":
        return row.conda
    if setup.has_nvidias_debs:
        return f"{row.conda}-dev"
    return row.conda if order.component == "cupti" else f"{row.conda}-devel"  # CUPTI's rpm has its headers.


def system_command(setup: Setup, order: Order) -> Command | None:
    """NVIDIA's deb and rpm packages fill /usr/local/cuda-X.Y; Debian's own fill /usr."""
    row, root = row_of(setup, order.component), order.like
    if not row.is_toolkit or setup.is_windows or not root:
        return None
    if root.layout == "distribution":
        is_debians = setup.has_debians_toolkit and agree(root.release, order.cuda)
        return Command(order.verb, "apt", (Wanted("nvidia-cuda-toolkit"),)) if is_debians else None
    release = order.cuda if len(order.cuda) == 2 or major_of(root.release) != order.cuda[0] else root.release
    is_managed = (setup.has_nvidias_debs or setup.has_nvidias_rpms) and setup.file_name(root.path).startswith(
        "cuda"
    )
    if len(release) != 2 or not row.conda or not is_managed:
        return None
    name = _system_package(setup, order, release) if order.verb == "reinstall" else TOOLKIT
    installer: Installer = "apt" if setup.has_nvidias_debs else "dnf"
    return Command(order.verb, installer, (Wanted(f"{name}-{release[0]}-{release[1]}"),))
